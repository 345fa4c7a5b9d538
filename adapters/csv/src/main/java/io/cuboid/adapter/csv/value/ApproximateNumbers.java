package io.cuboid.adapter.csv.value;

import java.util.stream.Stream;

/** Reads cells as approximate numbers before their columns' types are known. For one thread. */
public final class ApproximateNumbers {
  private final NumberScanner scanner = new NumberScanner();
  private final DecimalMark likely;

  /**
   * A sample of the file's cells shows which decimal mark to try first, unless the user gave one.
   */
  public ApproximateNumbers(ValueFormatOptions valueOptions, Stream<String> cells) {
    DecimalMark given = valueOptions.decimal();
    likely =
        given != null
            ? given
            : cells.anyMatch(this::needsComma) ? DecimalMark.COMMA : DecimalMark.POINT;
  }

  /** NaN if the range is no finite number. */
  public double read(char[] text, int start, int end) {
    int from = CellText.trimStart(text, start, end);
    int to = CellText.trimEnd(text, from, end);
    DecimalMark other = likely == DecimalMark.POINT ? DecimalMark.COMMA : DecimalMark.POINT;
    if (from == to
        || !(scanner.scan(text, from, to, likely) || scanner.scan(text, from, to, other))
        || !scanner.hasDigits()) {
      return Double.NaN;
    }
    return scanner.fitsLong() ? scanner.approximate() : Double.parseDouble(scanner.plain());
  }

  private boolean needsComma(String cell) {
    char[] text = cell.toCharArray();
    return cell.contains(",")
        && !scanner.scan(text, 0, text.length, DecimalMark.POINT)
        && scanner.scan(text, 0, text.length, DecimalMark.COMMA);
  }
}
