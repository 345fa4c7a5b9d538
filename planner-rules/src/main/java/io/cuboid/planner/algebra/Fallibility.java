package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.type.Coercion;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * Tells which expressions cannot raise an error. Only those may be computed for rows that the
 * query, as written, would have left out.
 */
public final class Fallibility {

  private Fallibility() {}

  /** Whether no row makes it fail. */
  public static boolean cannotFail(Expr expression) {
    return Plans.nodes(expression).stream()
        .allMatch(
            node ->
                node instanceof Expr.Call call
                    ? (call.has(Property.NEVER_FAILS) && !mayEscapeBadly(call)) || hasRoom(call)
                    : !(node instanceof Expr.Cast cast) || widens(cast));
  }

  /**
   * Whether arithmetic cannot overflow. A DECIMAL result has the digits that its operands need,
   * unless those are more than any type has.
   */
  private static boolean hasRoom(Expr.Call call) {
    return switch (call.function()) {
      case "+", "-", "*" ->
          call.type().kind() == Type.Kind.DECIMAL && call.type().precision() < Type.MAX_DIGITS;
      case "/" ->
          call.operands().get(1) instanceof Expr.Literal divisor
              && divisor.value() instanceof Number number
              && Math.abs(number.doubleValue()) >= 1;
      default -> false;
    };
  }

  /** A LIKE fails if its ESCAPE is several characters, or ends its pattern. */
  private static boolean mayEscapeBadly(Expr.Call call) {
    List<Expr> operands = call.operands();
    if (!call.function().endsWith("like") || operands.size() < 3) {
      return false;
    }
    return !(operands.get(1) instanceof Expr.Literal pattern
        && operands.get(2) instanceof Expr.Literal escape
        && escape.value() instanceof String character
        && character.length() == 1
        && !String.valueOf(pattern.value()).endsWith(character));
  }

  /** Whether the cast is an implicit widening, such as INTEGER to BIGINT. */
  static boolean widens(Expr.Cast cast) {
    return Coercion.commonType(cast.operand().type(), cast.type()).equals(Optional.of(cast.type()));
  }
}
