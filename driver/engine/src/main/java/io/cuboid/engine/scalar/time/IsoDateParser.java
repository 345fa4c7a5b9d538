package io.cuboid.engine.scalar.time;

import static io.cuboid.spi.type.Values.MICROS_PER_DAY;
import static io.cuboid.spi.type.Values.MICROS_PER_SECOND;

import io.cuboid.spi.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;

/**
 * Reads dates and times as a cast does: {@code 2024-1-31}, {@code 2024/01/31 09:30}, {@code
 * 2024-01-31T09:30:00.5+02:00}. A text with an offset is an instant, and becomes what the clocks of
 * a given zone then show.
 */
public final class IsoDateParser {
  public static final long INVALID = Long.MIN_VALUE;

  private static final int NO_OFFSET = Integer.MIN_VALUE;

  private final byte[] data;
  private final int end;
  private int at;
  private boolean failed;
  private int offsetSeconds = NO_OFFSET;

  private IsoDateParser(byte[] data, int start, int end) {
    this.data = data;
    this.at = start;
    this.end = end;
  }

  /** A DATE, a TIME or a TIMESTAMP in its layout, or {@link #INVALID}. */
  public static long parse(byte[] data, int start, int end, Type type, ZoneId zone) {
    if (type.kind() == Type.Kind.TIME) {
      IsoDateParser text = new IsoDateParser(data, start, end);
      text.skipSpaces();
      long time = text.time();
      if (text.isComplete()) {
        // Without a day, only a zone whose clocks never change has a known offset.
        boolean known = text.offsetSeconds == NO_OFFSET || zone.getRules().isFixedOffset();
        return known && time < MICROS_PER_DAY
            ? Math.floorMod(text.shownIn(zone, time), MICROS_PER_DAY)
            : INVALID;
      }
    }
    IsoDateParser text = new IsoDateParser(data, start, end);
    text.skipSpaces();
    long day = text.date();
    boolean timed = text.take('T') || (text.skipSpaces() && text.at < end);
    long time = timed ? text.time() : 0;
    if (!text.isComplete() || Math.abs(day) > DateTimes.MAX_DAY) {
      return INVALID;
    }
    long moment = text.shownIn(zone, day * MICROS_PER_DAY + time);
    return switch (type.kind()) {
      case DATE -> text.offsetSeconds == NO_OFFSET ? day : Math.floorDiv(moment, MICROS_PER_DAY);
      case TIME -> Math.floorMod(moment, MICROS_PER_DAY);
      default -> moment;
    };
  }

  private long shownIn(ZoneId zone, long written) {
    if (offsetSeconds == NO_OFFSET) {
      return written;
    }
    long utc = written - offsetSeconds * MICROS_PER_SECOND;
    Instant instant = Instant.ofEpochSecond(Math.floorDiv(utc, MICROS_PER_SECOND));
    return utc + zone.getRules().getOffset(instant).getTotalSeconds() * MICROS_PER_SECOND;
  }

  private long date() {
    int sign = !take('+') && take('-') ? -1 : 1;
    // A shorter year is refused: 01/02/03 could be any of three dates, and none is in the year 1.
    int year = sign * number(4, 6, 999_999);
    char separator = at < end && data[at] == '/' ? '/' : '-';
    expect(separator);
    int month = number(1, 2, 12);
    expect(separator);
    int day = number(1, 2, 31);
    failed |= month < 1 || day < 1;
    failed = failed || day > Month.of(month).length(Year.isLeap(year));
    return failed ? 0 : LocalDate.of(year, month, day).toEpochDay();
  }

  private long time() {
    int hour = number(1, 2, 24);
    expect(':');
    int minute = number(1, 2, 59);
    int second = 0;
    long micros = 0;
    if (take(':')) {
      second = number(1, 2, 59);
      if (take('.')) {
        for (int weight = 100_000; atDigit(); weight /= 10) {
          micros += (long) weight * (data[at++] - '0');
        }
      }
    }
    micros += ((hour * 60L + minute) * 60 + second) * MICROS_PER_SECOND;
    failed |= micros > MICROS_PER_DAY;
    offset();
    return micros;
  }

  private void offset() {
    skipSpaces();
    int sign = take('+') ? 1 : take('-') ? -1 : 0;
    if (sign != 0) {
      int hours = number(2, 2, 23);
      int minutes = take(':') || atDigit() ? number(2, 2, 59) : 0;
      offsetSeconds = sign * (hours * 60 + minutes) * 60;
    } else if (take('Z')) {
      offsetSeconds = 0;
    } else if (take('U')) {
      expect('T');
      expect('C');
      offsetSeconds = 0;
    }
  }

  private int number(int fewestDigits, int mostDigits, int max) {
    int start = at;
    int value = 0;
    while (at - start < mostDigits && atDigit()) {
      value = value * 10 + (data[at++] - '0');
    }
    failed |= at - start < fewestDigits || value > max;
    return value;
  }

  private boolean atDigit() {
    return at < end && data[at] >= '0' && data[at] <= '9';
  }

  private boolean take(char expected) {
    boolean found = at < end && data[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private void expect(char expected) {
    failed |= !take(expected);
  }

  private boolean skipSpaces() {
    int start = at;
    while (at < end && Character.isWhitespace(data[at])) {
      at++;
    }
    return at > start;
  }

  private boolean isComplete() {
    skipSpaces();
    return !failed && at == end;
  }
}
