package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A unit of the calendar. Weeks start on Monday. */
public enum TimeGrain {
  HOUR,
  DAY,
  WEEK,
  MONTH,
  QUARTER,
  YEAR;

  private static final Pattern MONTH_PATTERN = Pattern.compile("(yyyy|MM|%Y|%m|[-/ .])+");
  private static final Pattern DAY_PATTERN = Pattern.compile("(yyyy|MM|dd|%Y|%m|%d|[-/ .])+");

  /** The grain that a text literal names, in any case and perhaps in the plural. */
  public static Optional<TimeGrain> named(Expr name) {
    return Stream.of(values())
        .filter(grain -> Literals.textOf(name).matches("(?i)" + grain + "s?"))
        .findFirst();
  }

  /**
   * The grain within which a date function is constant: MONTH for {@code monthname(d)}. Empty if
   * none is known.
   */
  public static Optional<TimeGrain> constantWithin(Expr value) {
    if (value instanceof Expr.Cast && value.type().equals(Type.DATE)) {
      return Optional.of(DAY);
    }
    if (!(value instanceof Expr.Call call)) {
      return Optional.empty();
    }
    return switch (call.function()) {
      case "year", "decade", "century" -> Optional.of(YEAR);
      case "quarter" -> Optional.of(QUARTER);
      case "month", "monthname", "last_day" -> Optional.of(MONTH);
      case "week", "isoyear", "yearweek" -> Optional.of(WEEK);
      case "day", "dayofyear", "dayofweek", "isodow", "dayname" -> Optional.of(DAY);
      case "hour" -> Optional.of(HOUR);
      case "to_date" -> Optional.of(DAY).filter(day -> call.operands().size() == 1);
      case "date_trunc" -> named(call.operands().get(0));
      case "to_char", "date_format", "strftime" -> ofPattern(call);
      default -> Optional.empty();
    };
  }

  private static Optional<TimeGrain> ofPattern(Expr.Call call) {
    String pattern = Literals.textOf(call.operands().get(call.operands().size() - 1));
    if (call.function().equals("to_char")) {
      pattern = pattern.toLowerCase(Locale.ROOT).replace('m', 'M');
    }
    return MONTH_PATTERN.matcher(pattern).matches()
        ? Optional.of(MONTH)
        : DAY_PATTERN.matcher(pattern).matches() ? Optional.of(DAY) : Optional.empty();
  }

  /** Whether no unit of this grain straddles two of the other's, as weeks straddle months. */
  public boolean fitsIn(TimeGrain other) {
    return this == WEEK ? other == WEEK : compareTo(other) <= 0;
  }

  /** The first day of the unit that holds a day. */
  public LocalDate start(LocalDate day) {
    return switch (this) {
      case HOUR, DAY -> day;
      case WEEK -> day.with(DayOfWeek.MONDAY);
      case MONTH -> day.withDayOfMonth(1);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case YEAR -> day.withDayOfYear(1);
    };
  }

  public LocalDate plus(LocalDate day, long count) {
    return day.plus(
        count, this == QUARTER ? IsoFields.QUARTER_YEARS : ChronoUnit.valueOf(name() + "S"));
  }

  boolean startsAt(LocalDateTime moment) {
    return moment.equals(
        this == HOUR
            ? moment.truncatedTo(ChronoUnit.HOURS)
            : start(moment.toLocalDate()).atStartOfDay());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
