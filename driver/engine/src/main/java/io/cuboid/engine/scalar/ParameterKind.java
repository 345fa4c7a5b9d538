package io.cuboid.engine.scalar;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;

/** What a function accepts in one position, and how an argument is cast to that. */
enum ParameterKind {
  BOOLEAN(Type.BOOLEAN),
  /** Any integer type, as it is. */
  INTEGER(Type.BIGINT),
  /** A DECIMAL or an integer, as it is. */
  DECIMAL(Type.BIGINT),
  /** Any number, as it is. */
  NUMBER(Type.DOUBLE),
  DOUBLE(Type.DOUBLE),
  VARCHAR(Type.VARCHAR),
  /** Any value, as its text. */
  TEXT(Type.VARCHAR),
  VARBINARY(Type.VARBINARY),
  DATE(Type.DATE),
  TIME(Type.TIME),
  TIMESTAMP(Type.TIMESTAMP),
  /** A DATE or a TIMESTAMP as it is, or text that spells one. */
  DATETIME(Type.TIMESTAMP),
  /** Any value, as it is. */
  ANY(Type.NULL),
  /** Any value, in the type that it has in common with the call's other such arguments. */
  T(Type.NULL);

  static final int UNSUITABLE = 1 << 20;

  @SuppressWarnings(
      "ImmutableEnumChecker") // A Type is immutable: a record of an enum and two numbers.
  private final Type target;

  ParameterKind(Type target) {
    this.target = target;
  }

  /** What a user's function accepts where it declares a type. */
  static ParameterKind castableTo(Type type) {
    return switch (type.kind()) {
      case NULL -> ANY;
      case TINYINT, SMALLINT, INTEGER, BIGINT -> INTEGER;
      case DECIMAL, REAL, DOUBLE -> NUMBER;
      default -> valueOf(type.kind().name());
    };
  }

  /**
   * The cost of the implicit cast that an argument needs. The overload with the lowest total is
   * chosen.
   */
  int distance(Expr argument) {
    Type type = argument.type();
    if (takesAsItIs(type)) {
      return 0;
    }
    if (type.equals(Type.NULL)
        || (this == DOUBLE && type.isNumeric())
        || (this == TIMESTAMP && type.equals(Type.DATE))) {
      return 1;
    }
    if (this == TEXT) {
      return 2;
    }
    if (!type.equals(Type.VARCHAR)) {
      return UNSUITABLE;
    }
    // Hive and MySQL keep dates in text columns. Other text converts only as a literal.
    if (this == DATETIME) {
      return 4;
    }
    if (!(argument instanceof Expr.Literal literal)) {
      return UNSUITABLE;
    }
    if (!target.isNumeric()) {
      return 5;
    }
    String spelling = target.isInteger() ? "[-+]?\\d+" : "[-+]?[\\d.]+([eE][-+]?\\d+)?";
    return !(literal.value() instanceof String text) || text.strip().matches(spelling)
        ? 3
        : UNSUITABLE;
  }

  Expr convert(Expr argument) {
    return takesAsItIs(argument.type()) ? argument : argument.as(target);
  }

  private boolean takesAsItIs(Type type) {
    return switch (this) {
      case ANY, T -> true;
      case INTEGER -> type.isInteger();
      case DECIMAL -> type.isExact();
      case DATETIME -> type.equals(Type.DATE) || type.equals(Type.TIMESTAMP);
      case NUMBER -> type.isNumeric();
      default -> type.equals(target);
    };
  }
}
