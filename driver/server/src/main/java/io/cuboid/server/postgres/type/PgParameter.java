package io.cuboid.server.postgres.type;

import io.cuboid.server.postgres.wire.FrontendMessage;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.BufferUnderflowException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * A statement's parameter.
 *
 * @param number from 1
 * @param oid of its type; a type that Cuboid lacks is read as text
 */
public record PgParameter(int number, int oid) {
  private static final int UNSPECIFIED = 0;
  private static final int UNKNOWN = 705;

  /** The largest year that is accepted. Microseconds in a {@code long} reach a little further. */
  private static final int FARTHEST_YEAR = 290_000;

  /** A type that the client declares prevails over the one that the statement expects. */
  public static List<PgParameter> of(List<Integer> declared, List<Type> expected) {
    List<PgParameter> parameters = new ArrayList<>();
    for (int index = 0; index < Math.max(declared.size(), expected.size()); index++) {
      int oid = index < declared.size() ? declared.get(index) : UNSPECIFIED;
      if (oid == UNSPECIFIED || oid == UNKNOWN) {
        oid = PgType.of(index < expected.size() ? expected.get(index) : Type.VARCHAR).oid();
      }
      parameters.add(new PgParameter(index + 1, oid));
    }
    return parameters;
  }

  /** A NULL that has the parameter's type, so that a result's types do not vary with the values. */
  public Expr.Literal missing() {
    return new Expr.Literal(null, PgType.withOid(oid).map(PgType::type).orElse(Type.VARCHAR));
  }

  /** An instant becomes what the clocks of {@code zone} show. */
  public Expr.Literal read(byte[] value, boolean binary, Supplier<ZoneId> zone) {
    PgType type = PgType.withOid(oid).orElse(PgType.VARCHAR);
    try {
      Object read = binary ? binary(value) : TextFormat.read(FrontendMessage.utf8(value), type);
      return literal(
          read instanceof OffsetDateTime instant
              ? instant.atZoneSameInstant(zone.get()).toLocalDateTime()
              : read,
          type.type());
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | BufferUnderflowException e) {
      throw SqlState.BAD_CAST.error(
          "The value of parameter $%d is no %s".formatted(number, type.spelling(-1)), e);
    }
  }

  private Object binary(byte[] value) {
    for (PgType type : PgType.values()) {
      if (type.oid() == oid) {
        return BinaryFormat.read(value, type);
      } else if (type.arrayOid() == oid && type != PgType.TIMESTAMPTZ) {
        return BinaryFormat.readArray(value, type);
      }
    }
    throw SqlState.NOT_SUPPORTED.error(
        "Parameter $%d is of the type %d, which can only be sent as text".formatted(number, oid));
  }

  private Expr.Literal literal(Object value, Type type) {
    if (value instanceof BigDecimal decimal) {
      return decimal(decimal);
    }
    Object day = value instanceof LocalDateTime moment ? moment.toLocalDate() : value;
    if (day instanceof LocalDate date && Math.abs(date.getYear()) > FARTHEST_YEAR) {
      throw outOfRange();
    }
    return new Expr.Literal(value, value instanceof LocalDateTime ? Type.TIMESTAMP : type);
  }

  /** Keeps every digit before the point, and as many after it as fit. */
  private Expr.Literal decimal(BigDecimal value) {
    long whole = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    if (Math.abs(whole) > Type.MAX_DIGITS) {
      throw outOfRange();
    }
    int scale = Math.max(0, Math.min(value.scale(), Type.MAX_DIGITS - (int) Math.max(0, whole)));
    BigDecimal fitted = value.setScale(scale, RoundingMode.HALF_UP);
    return fitted.precision() > Type.MAX_DIGITS
        ? decimal(fitted)
        : new Expr.Literal(fitted, Type.decimal(Math.max(fitted.precision(), scale), scale));
  }

  private CuboidException outOfRange() {
    return SqlState.OUT_OF_RANGE.error("The value of parameter $" + number + " is out of range");
  }
}
