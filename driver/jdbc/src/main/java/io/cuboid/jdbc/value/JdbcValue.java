package io.cuboid.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.function.Supplier;

/** One value that is not NULL, as {@link Values} describes it, and JDBC's conversions of it. */
public record JdbcValue(Object value, Type type) {
  private static final int LONG_DIGITS = 19;

  /** The value as an instance of a class. The zone is asked for only to make an instant. */
  public <T> T as(Class<T> target, Supplier<ZoneId> zone) {
    return target.cast(
        switch (target.getName()) {
          case "java.lang.Object" -> as(JdbcTypes.javaClass(type), zone);
          case "java.lang.String" -> text();
          case "java.lang.Boolean" -> truth();
          case "java.lang.Byte" -> (byte) integer(Byte.MIN_VALUE, Byte.MAX_VALUE);
          case "java.lang.Short" -> (short) integer(Short.MIN_VALUE, Short.MAX_VALUE);
          case "java.lang.Integer" -> (int) integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
          case "java.lang.Long" -> integer(Long.MIN_VALUE, Long.MAX_VALUE);
          case "java.lang.Float" -> real();
          case "java.lang.Double" -> floating();
          case "java.lang.Number" -> type.isNumeric() ? as(Object.class, zone) : decimal();
          case "java.math.BigDecimal" -> decimal();
          case "java.math.BigInteger" -> whole(Double.MAX_EXPONENT);
          case "[B" -> bytes();
          case "java.time.LocalDate" -> date();
          case "java.time.LocalTime" -> time();
          case "java.time.LocalDateTime" -> timestamp();
          case "java.time.ZonedDateTime" -> timestamp().atZone(zone.get());
          case "java.time.OffsetDateTime" -> timestamp().atZone(zone.get()).toOffsetDateTime();
          case "java.time.Instant" -> timestamp().atZone(zone.get()).toInstant();
          case "java.sql.Date" -> LegacyTimes.date(date(), null);
          case "java.sql.Time" -> LegacyTimes.time(time(), null);
          case "java.sql.Timestamp", "java.util.Date" -> LegacyTimes.timestamp(timestamp(), null);
          default -> throw isNo(target.getName());
        });
  }

  private String text() {
    return Values.toText(value, type);
  }

  private byte[] bytes() {
    return value instanceof byte[] bytes ? bytes : text().getBytes(UTF_8);
  }

  private boolean truth() {
    if (value instanceof Boolean truth) {
      return truth;
    } else if (type.isNumeric()) {
      return floating() != 0;
    }
    return switch (text().strip().toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw isNo("boolean");
    };
  }

  /** Drops a fraction, as JDBC drivers do, but never wraps round. */
  private long integer(long least, long most) {
    if (value instanceof Long integer && integer >= least && integer <= most) {
      return integer;
    }
    BigInteger whole = whole(LONG_DIGITS);
    if (whole.bitLength() >= Long.SIZE || whole.longValue() < least || whole.longValue() > most) {
      throw tooLarge();
    }
    return whole.longValue();
  }

  /** The digits are counted first, because text such as 1e999999999 takes long to expand. */
  private BigInteger whole(int mostDigits) {
    BigDecimal decimal =
        value instanceof Double exact && Double.isFinite(exact) ? new BigDecimal(exact) : decimal();
    long digits = decimal.signum() == 0 ? 0 : (long) decimal.precision() - decimal.scale();
    if (digits > mostDigits) {
      throw tooLarge();
    }
    return digits <= 0 ? BigInteger.ZERO : decimal.toBigInteger();
  }

  private BigDecimal decimal() {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    try {
      return new BigDecimal(text().strip());
    } catch (NumberFormatException e) {
      throw isNo("number");
    }
  }

  private double floating() {
    double number = value instanceof Number held ? held.doubleValue() : decimal().doubleValue();
    if (Double.isInfinite(number) && !type.isFloating()) {
      throw tooLarge();
    }
    return number;
  }

  private float real() {
    double number = floating();
    if (Double.isFinite(number) && Float.isInfinite((float) number)) {
      throw tooLarge();
    }
    return (float) number;
  }

  private LocalDate date() {
    if (value instanceof LocalTime) {
      throw isNo("date");
    }
    return timestamp().toLocalDate();
  }

  private LocalTime time() {
    if (value instanceof LocalDate) {
      throw isNo("time");
    }
    return timestamp().toLocalTime();
  }

  private LocalDateTime timestamp() {
    Object temporal = value instanceof String text ? parseTemporal(text.strip()) : value;
    if (temporal instanceof LocalDateTime timestamp) {
      return timestamp;
    } else if (temporal instanceof LocalDate date) {
      return date.atStartOfDay();
    } else if (temporal instanceof LocalTime time) {
      return time.atDate(LocalDate.EPOCH);
    }
    throw isNo("date or time");
  }

  private Object parseTemporal(String text) {
    try {
      if (!text.contains(":")) {
        return LocalDate.parse(text);
      }
      return text.contains("-")
          ? LocalDateTime.parse(text.replace(' ', 'T'))
          : LocalTime.parse(text);
    } catch (DateTimeException e) {
      throw SqlState.BAD_DATETIME.error("'" + text + "' is no date or time", e);
    }
  }

  private CuboidException isNo(String what) {
    return SqlState.BAD_CAST.error("The " + type + " '" + text() + "' cannot be read as a " + what);
  }

  private CuboidException tooLarge() {
    return SqlState.OUT_OF_RANGE.error(text() + " is too large for the Java type asked for");
  }
}
