package io.cuboid.adapter.csv.value;

import static io.cuboid.spi.type.Values.MICROS_PER_DAY;
import static io.cuboid.spi.type.Values.MICROS_PER_SECOND;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.nio.CharBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in their usual spellings. After a successful scan the fields hold one. */
final class DateScanner {
  /** As in POSIX, two digits stand for a year from 1969 to 2068. */
  private static final int LAST_SHORT_YEAR = 2068;

  private static final String[] MONTHS =
      Arrays.stream(Month.values())
          .map(month -> month.name().toLowerCase(Locale.ROOT))
          .toArray(String[]::new);

  /** The value in microseconds since 1970, or since midnight for a time alone. */
  long micros;

  boolean hasTime;

  /** Whether the other {@link DateOrder} would read it otherwise, or not at all. */
  boolean dependsOnOrder;

  boolean shortYear;

  private final ZoneId zone;
  private final @Nullable DateTimeFormatter pattern;
  private final boolean patternHasShortYear;
  private char[] text = {};
  private int at;
  private int end;

  /** How many digits the last {@link #number} had. */
  private int digits;

  DateScanner(ValueFormatOptions valueOptions) {
    DateFormatOption dates = valueOptions.dates();
    zone = valueOptions.zone();
    pattern = dates == null ? null : dates.formatter();
    patternHasShortYear = dates != null && dates.hasShortYear();
  }

  /** Whether the range is a date, with or without a time of day and an offset. */
  boolean scanDate(char[] cell, int from, int to, DateOrder order) {
    begin(cell, from, to);
    if (!date(order)) {
      return false;
    }
    if (at == end) {
      return true;
    }
    accept(',');
    return (accept(' ') || accept('T')) && timeOfDay() && (at == end || offset());
  }

  /** Whether the range is a time of day. {@code 2:10} is not: it may be a score or a ratio. */
  boolean scanTime(char[] cell, int from, int to) {
    begin(cell, from, to);
    return to - from > "H:mm".length() && timeOfDay() && at == end;
  }

  /** Whether the range matches the user's pattern. */
  boolean scanPattern(char[] cell, int from, int to) {
    if (pattern == null) {
      return false;
    }
    try {
      TemporalAccessor parsed = pattern.parse(CharBuffer.wrap(cell, from, to - from));
      LocalDate date = LocalDate.from(parsed);
      if (patternHasShortYear && date.getYear() > LAST_SHORT_YEAR) {
        date = date.minusYears(100);
      }
      LocalTime time = parsed.query(TemporalQueries.localTime());
      hasTime = time != null;
      set(
          date.atTime(time == null ? LocalTime.MIDNIGHT : time),
          parsed.query(TemporalQueries.zone()));
      return true;
    } catch (DateTimeException | ArithmeticException noMatch) {
      return false;
    }
  }

  private void begin(char[] cell, int from, int to) {
    if (text != cell) {
      text = cell; // Only if it changed: storing a reference costs more than reading a date.
    }
    at = from;
    end = to;
    micros = 0;
    hasTime = false;
    dependsOnOrder = false;
    shortYear = false;
  }

  private boolean date(DateOrder order) {
    int first = number(4);
    if (digits == 0) {
      int month = monthName();
      int day = accept(' ') ? number(2) : 0;
      accept(',');
      return accept(' ') && endingInYear(month, day, false);
    }
    if (digits == 3 || at == end) {
      return false;
    }
    char separator = text[at++];
    if (digits == 4) {
      return afterYear(first, separator);
    }
    if (at < end && !CellText.isDigit(text[at])) {
      int month = monthName();
      return "-/ ".indexOf(separator) >= 0 && accept(separator) && endingInYear(month, first, true);
    }
    int second = number(2);
    if ("-/.".indexOf(separator) < 0 || !accept(separator)) {
      return false;
    }
    // Those who write dates with points put the day first.
    dependsOnOrder = separator != '.' && first != second;
    return (separator == '.' || order == DateOrder.DAY_FIRST)
        ? endingInYear(second, first, separator == '/')
        : endingInYear(first, second, separator == '/');
  }

  private boolean afterYear(int year, char separator) {
    int month = number(2);
    if (separator == '年') {
      return accept('月') && setDate(year, month, number(2)) && accept('日');
    }
    return (separator == '-' || separator == '/' || separator == '.')
        && accept(separator)
        && setDate(year, month, number(2));
  }

  private boolean endingInYear(int month, int day, boolean mayBeShort) {
    int year = number(4);
    shortYear = digits == 2 && mayBeShort;
    if (shortYear) {
      year += 2000 + year > LAST_SHORT_YEAR ? 1900 : 2000;
    }
    return (shortYear || digits == 4) && setDate(year, month, day);
  }

  private boolean setDate(int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    micros = LocalDate.of(year, month, day).toEpochDay() * MICROS_PER_DAY;
    return year > 0;
  }

  /** The month whose English name, whole or cut to three letters or more, comes next; or 0. */
  private int monthName() {
    int from = at;
    while (at < end && Character.isLetter(text[at])) {
      at++;
    }
    int length = at - from;
    for (int month = 0; month < MONTHS.length && length >= 3; month++) {
      String name = MONTHS[month];
      if (length <= name.length() && CellText.is(text, from, at, name.substring(0, length))) {
        return month + 1;
      }
    }
    return 0;
  }

  private boolean timeOfDay() {
    int hour = number(2);
    if (digits == 0 || !accept(':')) {
      return false;
    }
    int minute = sixtieths();
    int second = 0;
    if (accept(':')) {
      second = sixtieths();
      if ((accept('.') || accept(',')) && !fraction()) {
        return false;
      }
    }
    int half = CellText.trimStart(text, at, end);
    boolean afternoon = CellText.is(text, half, end, "pm");
    if ((afternoon || CellText.is(text, half, end, "am")) && hour >= 1 && hour <= 12) {
      hour = hour % 12 + (afternoon ? 12 : 0);
      at = end;
    }
    hasTime = true;
    micros += (hour * 3600L + minute * 60L + second) * MICROS_PER_SECOND;
    return hour < 24 && minute >= 0 && second >= 0;
  }

  private boolean fraction() {
    long fraction = number(6);
    int places = digits;
    for (int place = places; place < 6; place++) {
      fraction *= 10;
    }
    micros += fraction;
    number(3); // Nanoseconds are dropped.
    return places > 0;
  }

  private boolean offset() {
    accept(' ');
    int seconds = 0;
    if (!CellText.is(text, at, end, "z") && !CellText.is(text, at, end, "utc")) {
      int sign = accept('+') ? 1 : accept('-') ? -1 : 0;
      int hours = sixtieths();
      int minutes = accept(':') || at < end ? sixtieths() : 0;
      if (sign == 0 || hours < 0 || hours > 17 || minutes < 0 || at < end) {
        return false;
      }
      seconds = sign * (hours * 3600 + minutes * 60);
    }
    set(
        (LocalDateTime) Values.fromLong(micros, Type.TIMESTAMP),
        ZoneOffset.ofTotalSeconds(seconds));
    return true;
  }

  private void set(LocalDateTime written, @Nullable ZoneId writtenIn) {
    LocalDateTime local =
        writtenIn == null
            ? written
            : written.atZone(writtenIn).withZoneSameInstant(zone).toLocalDateTime();
    micros = Values.toLong(local, Type.TIMESTAMP);
  }

  /** Reads minutes or seconds: two digits below 60, or -1. */
  private int sixtieths() {
    int value = number(2);
    return digits == 2 && value < 60 ? value : -1;
  }

  private int number(int maxDigits) {
    int value = 0;
    int next = at;
    for (int limit = Math.min(end, at + maxDigits);
        next < limit && CellText.isDigit(text[next]);
        next++) {
      value = value * 10 + (text[next] - '0');
    }
    digits = next - at;
    at = next;
    return value;
  }

  private boolean accept(char expected) {
    boolean found = at < end && text[at] == expected;
    at += found ? 1 : 0;
    return found;
  }
}
