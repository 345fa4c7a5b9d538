package io.cuboid.adapter.csv.value;

import io.cuboid.spi.plan.MistypedColumn;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Type inference for one column of one file. Each cell rules some types out, and text is what
 * remains. One thread feeds it; after that any may ask.
 */
public final class ColumnEvidence {
  private final String file;
  private final String name;
  private final ValueFormatOptions valueOptions;
  private final boolean declared;
  private final DateScanner clock;
  private @Nullable NumberEvidence numbers;
  private @Nullable DateEvidence dates;
  private boolean booleans;
  private boolean times;
  private boolean blank = true;
  private boolean valueless = true;
  private @Nullable SuspectCell stray;
  private boolean strayAfterDates;

  /** For a {@code declared} type, only how its values are written is left to find. */
  public ColumnEvidence(
      String file, String name, @Nullable Type declared, ValueFormatOptions valueOptions) {
    this.file = file;
    this.name = name;
    this.valueOptions = valueOptions;
    this.declared = declared != null;
    clock = new DateScanner(valueOptions);
    booleans = declared == null;
    times = declared == null;
    if (declared == null || declared.isNumeric()) {
      numbers = new NumberEvidence(valueOptions.decimal(), this.declared);
    }
    if (declared == null || declared.equals(Type.DATE) || declared.equals(Type.TIMESTAMP)) {
      dates = new DateEvidence(valueOptions, this.declared);
    }
  }

  private ColumnEvidence(ColumnEvidence other) {
    file = other.file;
    name = other.name;
    valueOptions = other.valueOptions;
    declared = other.declared;
    clock = new DateScanner(valueOptions);
    numbers = other.numbers == null ? null : other.numbers.copy();
    dates = other.dates == null ? null : other.dates.copy(valueOptions);
    booleans = other.booleans;
    times = other.times;
    blank = other.blank;
    valueless = other.valueless;
    stray = other.stray;
    strayAfterDates = other.strayAfterDates;
  }

  /** The same evidence, for another thread to feed. */
  public ColumnEvidence copy() {
    return new ColumnEvidence(this);
  }

  /** A snapshot of the evidence, to compare for whether later cells have changed it. */
  public List<?> findings() {
    return List.of(
        Optional.ofNullable(numbers).map(NumberEvidence::findings),
        Optional.ofNullable(dates).map(DateEvidence::findings),
        booleans,
        times,
        blank,
        valueless,
        strayAfterDates,
        Optional.ofNullable(stray));
  }

  public String name() {
    return name;
  }

  /** Whether no cell held anything. */
  public boolean isBlank() {
    return blank;
  }

  /** Whether no further cell can change what is known. */
  public boolean isSettled() {
    return !blank && isText();
  }

  /** Takes a cell, and gives roughly its value in a column of numbers, or else NaN. */
  public double see(char[] text, int start, int end, long row) {
    blank = false;
    if (isText()) {
      return Double.NaN;
    }
    if (numbers != null && dates == null && !valueless) {
      long plain = CellText.plainInteger(text, start, end);
      if (plain >= 0) {
        numbers.seePlainInteger(end - start);
        return (double) plain;
      }
    }
    int from = CellText.trimStart(text, start, end);
    int to = CellText.trimEnd(text, from, end);
    if (CellText.isMissing(text, from, to)) {
      return Double.NaN;
    }
    boolean wereDates = !valueless && (dates != null || times);
    if (numbers != null && !numbers.see(text, from, to, row)) {
      numbers = null;
    }
    if (dates != null && !dates.see(text, from, to, row)) {
      dates = null;
    }
    booleans = booleans && CellText.isBoolean(text, from, to);
    times = times && clock.scanTime(text, from, to);
    if (isText()) {
      SuspectCell cell = new SuspectCell(row, text, from, to);
      strayAfterDates = wereDates;
      // A column of plain words from its first row on is obviously text, so no cell is blamed for
      // that.
      stray = !valueless || cell.value().matches("(?s)#.*|.*\\p{Nd}.*") ? cell : null;
    }
    valueless = false;
    return numbers == null ? Double.NaN : numbers.lastValue();
  }

  /** A sentence about the cell that made the column text, unless it is obviously text. */
  public Optional<String> whyText() {
    return Optional.ofNullable(numbers == null ? stray : numbers.mayBePhone())
        .map(
            cell ->
                cell.describe(
                    file, name, "makes it VARCHAR; correct it, or give null_text or types"));
  }

  /** Whether the column is text although no type was declared for it. */
  public boolean isInferredText() {
    return !declared && !valueless && isText();
  }

  /**
   * For a column that was inferred as text, given a profile of its first cells: whether it is
   * really one of dates or amounts.
   */
  public Optional<MistypedColumn> mistyping(TextColumnProfile first) {
    SuspectCell noDate = first.firstNoDate();
    SuspectCell unread = first.firstUnreadDate();
    SuspectCell cell = unread != null ? unread : strayAfterDates || noDate == null ? stray : noDate;
    // Dates may also start below the first cells.
    boolean dated =
        first.dates() == 0 ? strayAfterDates && noDate == null : first.leadOfDates() >= 0;
    if (cell != null && dated) {
      String problem =
          unread != null
              ? "looks like a date, but would be compared as text; give date_format, such as 'dd.MM.yy'"
              : "is no date or time like the others, so they would be compared as text; correct it, or give null_text or footer";
      return Optional.of(
          new MistypedColumn(
              cell.describe(file, name, problem + ", or make the column VARCHAR in types"),
              true,
              first.spellsOtherwise(stray)));
    }
    String problem = "makes it text, which puts 9 after 10; correct it, or give null_text or types";
    return Optional.ofNullable(first.isOfAmounts() ? (stray == null ? noDate : stray) : null)
        .map(
            other -> new MistypedColumn(other.describe(file, name, problem), false, text -> false));
  }

  /** The column's type and format. It is an error if the values are ambiguous. */
  public ColumnFormat chooseFormat(InferredConventions conventions, char delimiter) {
    if (valueless) {
      return ColumnFormat.of(Type.NULL, valueOptions);
    }
    if (dates != null && (numbers == null || dates.isPatterned())) {
      return settleDates(dates, conventions);
    }
    if (numbers != null) {
      return settleNumbers(numbers, conventions, delimiter);
    }
    return ColumnFormat.of(
        booleans ? Type.BOOLEAN : times ? Type.TIME : Type.VARCHAR, valueOptions);
  }

  @Nullable DecimalMark provenMark() {
    return numbers == null ? null : numbers.provenMark();
  }

  @Nullable DateOrder provenOrder() {
    return dates == null ? null : dates.provenOrder();
  }

  private boolean isText() {
    return numbers == null && dates == null && !booleans && !times;
  }

  private ColumnFormat settleDates(DateEvidence evidence, InferredConventions conventions) {
    SuspectCell year = evidence.ambiguousYear();
    if (year != null) {
      throw year.error(
          file,
          name,
          "does not show which part is the year; give date_format, such as 'dd/MM/yy' or"
              + " 'MM/dd/yy', or make it VARCHAR in types");
    }
    DateOrder order = evidence.provenOrder() == null ? conventions.order : evidence.provenOrder();
    SuspectCell suspect = evidence.ambiguousOrder();
    if (suspect != null && order == null) {
      throw suspect.error(
          file,
          name,
          "may have the day or the month first; give date_format 'dd/MM/yyyy' or 'MM/dd/yyyy'");
    }
    return ColumnFormat.ofDates(
        evidence.type(),
        order == null ? DateOrder.DAY_FIRST : order,
        evidence.isPatterned(),
        valueOptions);
  }

  private ColumnFormat settleNumbers(
      NumberEvidence evidence, InferredConventions conventions, char delimiter) {
    DecimalMark usual = valueOptions.decimal() == null ? conventions.mark : valueOptions.decimal();
    SuspectCell suspect = evidence.suspect();
    if (suspect != null) {
      // Where commas are decimal marks, files have semicolons: elsewhere 1.234 is what it seems.
      boolean point = suspect.value().contains(".");
      boolean open =
          usual == null
              ? !point || delimiter == ';'
              : point && delimiter == ',' && usual == DecimalMark.COMMA;
      if (open) {
        throw suspect.error(
            file, name, "may have a decimal mark or a thousands mark; give decimal '.' or ','");
      }
    }
    NumberEvidence.Candidate chosen = evidence.under(usual);
    return declared || evidence.isPlausible(usual)
        ? ColumnFormat.ofNumbers(chosen.digits, chosen.mark, valueOptions)
        : ColumnFormat.of(Type.VARCHAR, valueOptions);
  }
}
