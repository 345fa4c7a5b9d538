package io.cuboid.engine.scalar.time;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import io.cuboid.engine.scalar.number.ExactNumbers;
import io.cuboid.engine.scalar.time.DatePattern.Digits;
import io.cuboid.engine.scalar.time.DatePattern.Fixed;
import io.cuboid.engine.scalar.time.DatePattern.Fraction;
import io.cuboid.engine.scalar.time.DatePattern.Piece;
import io.cuboid.engine.scalar.time.DatePattern.Word;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads one text by a {@link DatePattern}. Numbers may lack their padding, any punctuation stands
 * for any other, and the time may be left off. A mismatch is a {@link DateTimeException}.
 */
final class DatePatternParser {
  private static final int DEFAULT_YEAR = 1900;

  private final String text;
  private final Map<TemporalField, Long> fields = new HashMap<>();
  private int at;

  DatePatternParser(String text) {
    this.text = text.strip();
  }

  LocalDateTime read(List<Piece> pieces, boolean dateOnly) {
    for (Piece piece : pieces) {
      while (at < text.length() && text.charAt(at) == ' ') {
        at++;
      }
      if (at == text.length() && at > 0 && isOptional(piece)) {
        continue;
      }
      if (piece instanceof Fixed fixed) {
        readFixed(fixed.text());
      } else if (piece instanceof Digits digits) {
        readDigits(digits);
      } else if (piece instanceof Word word) {
        readWord(word);
      } else {
        int start = at;
        long digits = number(9);
        put(NANO_OF_SECOND, digits * ExactNumbers.powerOfTen(9 - (at - start)));
      }
    }
    require(at == text.length() || (dateOnly && text.substring(at).matches("[ T]\\d+:.*")));
    LocalDateTime moment = date().atTime(time());
    // A field that took no part, such as a week or the name of a day, must still agree.
    fields.forEach((field, value) -> require(moment.getLong(field) == value));
    return moment;
  }

  private static boolean isOptional(Piece piece) {
    return piece instanceof Fixed
        || piece instanceof Fraction
        || (piece instanceof Digits digits && digits.field().isTimeBased());
  }

  private void readFixed(String fixed) {
    for (int index = 0; index < fixed.length(); index++) {
      char expected = fixed.charAt(index);
      if (Character.isLetterOrDigit(expected)) {
        require(text.regionMatches(true, at++, fixed, index, 1));
      } else if (at < text.length() && !Character.isLetterOrDigit(text.charAt(at))) {
        at++;
      }
    }
  }

  private void readDigits(Digits digits) {
    int start = at;
    long value = number(digits.width());
    if (digits.isShortYear()) {
      value += value < 70 ? 2000 : 1900;
    } else if (digits.field() == YEAR) {
      require(at - start == digits.width());
    }
    put(digits.field(), value);
  }

  private void readWord(Word word) {
    for (int index = 0; index < word.names().size(); index++) {
      String name = word.names().get(index);
      if (text.regionMatches(true, at, name, 0, name.length())) {
        at += name.length();
        put(word.field(), word.field().range().getMinimum() + index);
        return;
      }
    }
    require(false);
  }

  private long number(int mostDigits) {
    int start = at;
    while (at < text.length()
        && at - start < mostDigits
        && text.charAt(at) >= '0'
        && text.charAt(at) <= '9') {
      at++;
    }
    require(at > start);
    return Long.parseLong(text, start, at, 10);
  }

  private void put(TemporalField field, long value) {
    Long earlier = fields.put(field, value);
    require(earlier == null || earlier == value);
  }

  private int get(TemporalField field, int absent) {
    return fields.getOrDefault(field, (long) absent).intValue();
  }

  private LocalDate date() {
    if (fields.containsKey(IsoFields.WEEK_BASED_YEAR) && !fields.containsKey(MONTH_OF_YEAR)) {
      return LocalDate.of(get(IsoFields.WEEK_BASED_YEAR, 0), 1, 4)
          .with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, get(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1))
          .with(DAY_OF_WEEK, get(DAY_OF_WEEK, 1));
    }
    int year = get(YEAR, DEFAULT_YEAR);
    int firstMonth = get(IsoFields.QUARTER_OF_YEAR, 1) * 3 - 2;
    return fields.containsKey(DAY_OF_YEAR)
        ? LocalDate.ofYearDay(year, get(DAY_OF_YEAR, 1))
        : LocalDate.of(year, get(MONTH_OF_YEAR, firstMonth), get(DAY_OF_MONTH, 1));
  }

  private LocalTime time() {
    int clockHour = get(CLOCK_HOUR_OF_AMPM, 0) % 12 + 12 * get(AMPM_OF_DAY, 0);
    return LocalTime.of(
        get(HOUR_OF_DAY, clockHour),
        get(MINUTE_OF_HOUR, 0),
        get(SECOND_OF_MINUTE, 0),
        get(NANO_OF_SECOND, 0));
  }

  private static void require(boolean matches) {
    if (!matches) {
      throw new DateTimeException("The text does not match the pattern");
    }
  }
}
