package io.cuboid.adapter.csv.value;

import io.cuboid.spi.error.SqlState;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The option {@code date_format}: a pattern of {@link DateTimeFormatter} that holds a date. */
public record DateFormatOption(String pattern) {
  /** Checks the pattern, by whether a date survives being written and read with it. */
  public static DateFormatOption of(String pattern) {
    DateFormatOption dates = new DateFormatOption(pattern);
    LocalDate probe = LocalDate.of(2021, 11, 23);
    String problem = "date_format '" + pattern + "' is no Java date pattern such as 'dd/MM/yyyy'";
    try {
      DateTimeFormatter format = dates.formatter();
      String written = format.format(ZonedDateTime.of(probe, LocalTime.NOON, ZoneOffset.UTC));
      if (probe.equals(LocalDate.parse(written, format))) {
        return dates;
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw SqlState.BAD_ARGUMENT.error(problem, e);
    }
    throw SqlState.BAD_ARGUMENT.error(problem);
  }

  DateTimeFormatter formatter() {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  boolean hasShortYear() {
    return pattern.matches("[^yu]*[yu]{2}[^yu]*");
  }

  /**
   * The order of day and month that the pattern implies, for dates that it does not match exactly.
   */
  @Nullable DateOrder order() {
    if (pattern.startsWith("d")) {
      return DateOrder.DAY_FIRST;
    }
    return pattern.startsWith("M") ? DateOrder.MONTH_FIRST : null;
  }
}
