package io.cuboid.jdbc.wire;

import io.cuboid.jdbc.value.JdbcParameters;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.jspecify.annotations.Nullable;

/** A statement's argument. */
public record TypedValue(@Nullable Rep type, @Nullable Object value) {
  /** The most characters in a number, since parsing one takes time in the square of its length. */
  private static final int LONGEST_NUMBER = 1000;

  public static TypedValue of(Expr.Literal literal) {
    Object value = literal.value();
    return new TypedValue(
        representation(literal.type()),
        value == null ? null : JsonValues.write(value, literal.type()));
  }

  /** Checked as a value that is bound in this process would be. */
  public Expr.Literal toLiteral() {
    try {
      return JdbcParameters.literal(
          value == null ? null : read(value.toString()), () -> ZoneOffset.UTC);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw SqlState.BAD_ARGUMENT.error("A parameter's value is no " + type, e);
    }
  }

  private Object read(String text) {
    Type held = sqlType();
    if (text.length() > LONGEST_NUMBER
        && !held.equals(Type.VARCHAR)
        && !held.equals(Type.VARBINARY)) {
      throw SqlState.OUT_OF_RANGE.error("A parameter's value is too long for " + type);
    }
    Object read = JsonValues.read(text, held);
    return switch (held.kind()) {
      case INTEGER -> Math.toIntExact((Long) read);
      case REAL -> ((Double) read).floatValue();
      default -> read;
    };
  }

  private Type sqlType() {
    if (type == null) {
      throw SqlState.BAD_ARGUMENT.error("A parameter's value has no type");
    }
    return switch (type) {
      case BOOLEAN, PRIMITIVE_BOOLEAN -> Type.BOOLEAN;
      case BYTE, PRIMITIVE_BYTE, SHORT, PRIMITIVE_SHORT, INTEGER, PRIMITIVE_INT -> Type.INTEGER;
      case LONG, PRIMITIVE_LONG -> Type.BIGINT;
      case NUMBER -> Type.decimal(Type.MAX_DIGITS, 0);
      case FLOAT, PRIMITIVE_FLOAT -> Type.REAL;
      case DOUBLE, PRIMITIVE_DOUBLE -> Type.DOUBLE;
      case STRING, CHARACTER, PRIMITIVE_CHAR -> Type.VARCHAR;
      case BYTE_STRING -> Type.VARBINARY;
      case JAVA_SQL_DATE -> Type.DATE;
      case JAVA_SQL_TIME -> Type.TIME;
      case JAVA_SQL_TIMESTAMP, JAVA_UTIL_DATE -> Type.TIMESTAMP;
      default -> throw SqlState.NOT_SUPPORTED.error("No SQL type holds a parameter of " + type);
    };
  }

  private static Rep representation(Type type) {
    return switch (type.kind()) {
      case NULL -> Rep.OBJECT;
      case BOOLEAN -> Rep.BOOLEAN;
      case TINYINT, SMALLINT, INTEGER -> Rep.INTEGER;
      case BIGINT -> Rep.LONG;
      case DECIMAL -> Rep.NUMBER;
      case REAL -> Rep.FLOAT;
      case DOUBLE -> Rep.DOUBLE;
      case VARCHAR -> Rep.STRING;
      case VARBINARY -> Rep.BYTE_STRING;
      case DATE -> Rep.JAVA_SQL_DATE;
      case TIME -> Rep.JAVA_SQL_TIME;
      case TIMESTAMP -> Rep.JAVA_SQL_TIMESTAMP;
    };
  }
}
