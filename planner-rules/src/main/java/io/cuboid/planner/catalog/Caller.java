package io.cuboid.planner.catalog;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Who runs a statement.
 *
 * @param values what the session has set, by lower-case name
 */
public record Caller(String user, Map<String, String> values) {
  public static final Caller NOBODY = new Caller("", Map.of());

  /** The functions whose value is the caller's. */
  public static final Set<String> FUNCTIONS =
      Set.of("current_user", "session_user", "session_value");

  /** The value of a call, if it is one of {@code current_user} or {@code session_value}. */
  public Optional<Expr> answer(String function, List<Expr> operands) {
    if (operands.isEmpty() && List.of("current_user", "session_user").contains(function)) {
      return Optional.of(new Expr.Literal(user, Type.VARCHAR));
    }
    if (!function.equals("session_value")) {
      return Optional.empty();
    }
    if (operands.size() == 1
        && operands.get(0) instanceof Expr.Literal literal
        && literal.value() instanceof String name) {
      return Optional.of(new Expr.Literal(values.get(Names.key(name)), Type.VARCHAR));
    }
    throw SqlState.UNKNOWN_FUNCTION.error("SESSION_VALUE takes one name in single quotes");
  }
}
