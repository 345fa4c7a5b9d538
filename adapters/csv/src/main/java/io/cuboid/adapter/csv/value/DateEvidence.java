package io.cuboid.adapter.csv.value;

import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The spellings under which all of a column's cells so far are dates. */
final class DateEvidence {
  private final DateScanner scanner;
  private final boolean declared;
  private final boolean orderGiven;
  private boolean patterned;
  private boolean dayFirst;
  private boolean monthFirst;
  private boolean hasTime;
  private @Nullable SuspectCell order;
  private @Nullable SuspectCell shortYear;

  /** Under a {@code declared} type, what is no date rules no spelling out. */
  DateEvidence(ValueFormatOptions valueOptions, boolean declared) {
    DateFormatOption pattern = valueOptions.dates();
    DateOrder given = pattern == null ? null : pattern.order();
    this.scanner = new DateScanner(valueOptions);
    this.declared = declared;
    orderGiven = given != null;
    patterned = pattern != null;
    dayFirst = given != DateOrder.MONTH_FIRST;
    monthFirst = given != DateOrder.DAY_FIRST;
  }

  DateEvidence copy(ValueFormatOptions valueOptions) {
    DateEvidence copy = new DateEvidence(valueOptions, declared);
    copy.patterned = patterned;
    copy.dayFirst = dayFirst;
    copy.monthFirst = monthFirst;
    copy.hasTime = hasTime;
    copy.order = order;
    copy.shortYear = shortYear;
    return copy;
  }

  List<?> findings() {
    return List.of(
        patterned,
        dayFirst,
        monthFirst,
        hasTime,
        Optional.ofNullable(order),
        Optional.ofNullable(shortYear));
  }

  /** Whether the column can still be of dates. */
  boolean see(char[] text, int from, int to, long row) {
    boolean asPattern = patterned && scanner.scanPattern(text, from, to);
    hasTime |= asPattern && scanner.hasTime;
    boolean asDayFirst = dayFirst && fits(DateOrder.DAY_FIRST, text, from, to, row);
    boolean eitherWay = asDayFirst && !scanner.dependsOnOrder;
    boolean asMonthFirst =
        monthFirst && (eitherWay || fits(DateOrder.MONTH_FIRST, text, from, to, row));
    if (asDayFirst && asMonthFirst && !eitherWay && order == null) {
      order = new SuspectCell(row, text, from, to);
    }
    if (!asPattern && !asDayFirst && !asMonthFirst) {
      return declared;
    }
    patterned = asPattern;
    dayFirst = asDayFirst;
    monthFirst = asMonthFirst;
    return true;
  }

  Type type() {
    return hasTime ? Type.TIMESTAMP : Type.DATE;
  }

  /** Whether every cell matches the user's pattern. */
  boolean isPatterned() {
    return patterned;
  }

  /** The order that the column proves, if it does. */
  @Nullable DateOrder provenOrder() {
    if (dayFirst == monthFirst) {
      return null;
    }
    return dayFirst ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST;
  }

  /**
   * The first cell whose value depends on the order of day and month, unless another cell proved
   * the order.
   */
  @Nullable SuspectCell ambiguousOrder() {
    return dayFirst && monthFirst && !patterned ? order : null;
  }

  /** The first cell that ends in two digits, which need not be the year, unless a pattern says. */
  @Nullable SuspectCell ambiguousYear() {
    return patterned || orderGiven ? null : shortYear;
  }

  private boolean fits(DateOrder candidate, char[] text, int from, int to, long row) {
    if (!scanner.scanDate(text, from, to, candidate)) {
      return false;
    }
    hasTime |= scanner.hasTime;
    if (scanner.shortYear && shortYear == null) {
      shortYear = new SuspectCell(row, text, from, to);
    }
    return true;
  }
}
