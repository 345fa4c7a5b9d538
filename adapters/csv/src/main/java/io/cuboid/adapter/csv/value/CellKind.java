package io.cuboid.adapter.csv.value;

/** What a single cell looks like under any notation: enough to tell a header from data. */
public enum CellKind {
  EMPTY,
  NUMBER,
  DATE_OR_TIME,
  BOOLEAN,
  TEXT;

  public static CellKind of(String cell, ValueFormatOptions valueOptions) {
    char[] text = cell.strip().toCharArray();
    int end = text.length;
    if (CellText.isMissing(text, 0, end)) {
      return EMPTY;
    }
    DateScanner date = new DateScanner(valueOptions);
    if (date.scanPattern(text, 0, end)
        || date.scanDate(text, 0, end, DateOrder.DAY_FIRST)
        || date.scanDate(text, 0, end, DateOrder.MONTH_FIRST)
        || date.scanTime(text, 0, end)) {
      return DATE_OR_TIME;
    }
    NumberScanner number = new NumberScanner();
    if (number.scan(text, 0, end, DecimalMark.POINT)
        || number.scan(text, 0, end, DecimalMark.COMMA)) {
      return number.hasDigits() ? NUMBER : EMPTY;
    }
    return CellText.isBoolean(text, 0, end) ? BOOLEAN : TEXT;
  }

  public boolean isTyped() {
    return this != EMPTY && this != TEXT;
  }
}
