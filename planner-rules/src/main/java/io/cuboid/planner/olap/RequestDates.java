package io.cuboid.planner.olap;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the dates of a request. */
final class RequestDates {
  private static final int LAST_YEAR = 9999;
  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-M-d[ ")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final Pattern OFFSET = Pattern.compile("([-+]?\\d{1,9})(\\p{Alpha}+)");

  /** There is no {@code m}, which means a minute to some people and a month to others. */
  private static final Map<String, TemporalUnit> UNITS =
      Map.of(
          "s", ChronoUnit.SECONDS,
          "min", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS,
          "w", ChronoUnit.WEEKS,
          "mo", ChronoUnit.MONTHS,
          "M", ChronoUnit.MONTHS,
          "q", IsoFields.QUARTER_YEARS,
          "y", ChronoUnit.YEARS);

  private RequestDates() {}

  /** A {@link LocalDate}, or with a time of day a {@link LocalDateTime}. */
  static TemporalAccessor absolute(String text, RequestLocation location) {
    try {
      return MOMENT.parseBest(text.strip().replace('T', ' '), LocalDateTime::from, LocalDate::from);
    } catch (DateTimeParseException e) {
      throw location.error(
          SqlState.BAD_DATETIME,
          "'" + text + "' is no date like 2002-01-31 or 2002-01-31 23:59:59");
    }
  }

  /**
   * The current time plus an offset such as {@code -7d}. Days and longer units keep the time of day
   * across a daylight saving change.
   */
  static LocalDateTime relative(String offset, RequestLocation location, Clock clock) {
    ZonedDateTime now = ZonedDateTime.now(clock).truncatedTo(ChronoUnit.MICROS);
    if (offset.isBlank()) {
      return now.toLocalDateTime();
    }
    Matcher parts = OFFSET.matcher(offset.strip());
    TemporalUnit unit = parts.matches() ? UNITS.get(parts.group(2)) : null;
    if (unit == null) {
      throw location.error(
          SqlState.BAD_DATETIME,
          "'" + offset + "' is no offset like -7d; the units are s, min, h, d, w, mo, q and y");
    }
    LocalDateTime moment;
    try {
      moment = now.plus(Long.parseLong(parts.group(1)), unit).toLocalDateTime();
    } catch (DateTimeException e) {
      throw tooFar(offset, location);
    }
    if (moment.getYear() < 1 || moment.getYear() > LAST_YEAR) {
      throw tooFar(offset, location);
    }
    return moment;
  }

  private static CuboidException tooFar(String offset, RequestLocation location) {
    return location.error(
        SqlState.BAD_DATETIME, "'" + offset + "' leads outside the years 1 to " + LAST_YEAR);
  }
}
