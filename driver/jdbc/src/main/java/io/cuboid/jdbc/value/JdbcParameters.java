package io.cuboid.jdbc.value;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Java objects that a caller binds, as literals of their own types. */
public final class JdbcParameters {
  /** The largest year that is accepted. Microseconds in a {@code long} reach a little further. */
  private static final int FARTHEST_YEAR = 290_000;

  private JdbcParameters() {}

  public static Expr.Literal literal(@Nullable Object value, Supplier<ZoneId> zone) {
    if (value == null) {
      return new Expr.Literal(null, Type.NULL);
    } else if (value instanceof Boolean) {
      return new Expr.Literal(value, Type.BOOLEAN);
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof CharSequence
        || value instanceof Character
        || value instanceof UUID) {
      return new Expr.Literal(value.toString(), Type.VARCHAR);
    } else if (value instanceof byte[] bytes) {
      return new Expr.Literal(bytes.clone(), Type.VARBINARY);
    } else if (value instanceof java.util.Date legacy) {
      return literal(LegacyTimes.read(legacy, null), zone);
    }
    return temporal(value, zone);
  }

  /** The value converted to one of {@link Types}. */
  public static Expr.Literal literal(@Nullable Object value, int jdbcType, Supplier<ZoneId> zone) {
    Expr.Literal given = literal(value, zone);
    Object held = given.value();
    Optional<Type> wanted = JdbcTypes.ofId(jdbcType);
    if (held == null || wanted.isEmpty()) {
      return given;
    }
    Class<?> target =
        switch (wanted.get().kind()) {
          case DATE -> LocalDate.class;
          case TIME -> LocalTime.class;
          case TIMESTAMP -> LocalDateTime.class;
          default -> JdbcTypes.javaClass(wanted.get());
        };
    return literal(new JdbcValue(held, given.type()).as(target, zone), zone);
  }

  /** A decimal rounded to a scale; any other value as it is. */
  public static Expr.Literal rounded(Expr.Literal literal, int scale) {
    return literal.value() instanceof BigDecimal decimal && scale >= 0 && scale <= Type.MAX_DIGITS
        ? decimal(decimal.setScale(scale, RoundingMode.HALF_UP))
        : literal;
  }

  private static Expr.Literal number(Number number) {
    if (number instanceof Long) {
      return new Expr.Literal(number, Type.BIGINT);
    } else if (number instanceof Integer || number instanceof Short || number instanceof Byte) {
      return new Expr.Literal(number.longValue(), Type.INTEGER);
    } else if (number instanceof Double || number instanceof Float) {
      return new Expr.Literal(
          number.doubleValue(), number instanceof Float ? Type.REAL : Type.DOUBLE);
    } else if (number instanceof BigInteger integer) {
      return decimal(new BigDecimal(integer));
    } else if (number instanceof BigDecimal decimal) {
      return decimal(decimal);
    }
    throw noType(number);
  }

  /** Keeps every digit before the point, and as many after it as fit. */
  private static Expr.Literal decimal(BigDecimal value) {
    long whole = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    if (Math.abs(whole) > Type.MAX_DIGITS) {
      throw SqlState.OUT_OF_RANGE.error(value + " does not fit in a DECIMAL of 38 digits");
    }
    int scale = Math.max(0, Math.min(value.scale(), Type.MAX_DIGITS - (int) Math.max(0, whole)));
    BigDecimal fitted = value.setScale(scale, RoundingMode.HALF_UP);
    return fitted.precision() > Type.MAX_DIGITS
        ? decimal(fitted) // Rounding carried into one more digit.
        : new Expr.Literal(fitted, Type.decimal(Math.max(fitted.precision(), scale), scale));
  }

  private static Expr.Literal temporal(Object value, Supplier<ZoneId> zone) {
    if (value instanceof LocalDate date) {
      checkYear(date);
      return new Expr.Literal(date, Type.DATE);
    } else if (value instanceof LocalTime time) {
      return new Expr.Literal(time.truncatedTo(ChronoUnit.MICROS), Type.TIME);
    } else if (value instanceof LocalDateTime timestamp) {
      checkYear(timestamp.toLocalDate());
      return new Expr.Literal(timestamp.truncatedTo(ChronoUnit.MICROS), Type.TIMESTAMP);
    } else if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      try {
        Instant instant = Instant.from((Temporal) value);
        return temporal(LocalDateTime.ofInstant(instant, zone.get()), zone);
      } catch (DateTimeException e) {
        throw SqlState.BAD_DATETIME.error(value + " is out of range", e);
      }
    }
    throw noType(value);
  }

  private static void checkYear(LocalDate date) {
    if (Math.abs(date.getYear()) > FARTHEST_YEAR) {
      throw SqlState.BAD_DATETIME.error(date + " is out of range");
    }
  }

  private static CuboidException noType(Object value) {
    return SqlState.NOT_SUPPORTED.error("No SQL type holds a " + value.getClass().getName());
  }
}
