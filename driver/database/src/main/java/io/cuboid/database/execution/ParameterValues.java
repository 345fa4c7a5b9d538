package io.cuboid.database.execution;

import io.cuboid.planner.PreparedQuery;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** The values that a caller gives for a statement's parameters. */
public final class ParameterValues {
  private ParameterValues() {}

  public static void check(List<Expr.Literal> arguments, int parameters) {
    if (arguments.size() != parameters) {
      throw SqlState.UNBOUND_PARAMETER.error(
          "The statement has %s '?' and was given %s values; bind each in a prepared statement"
              .formatted(parameters, arguments.size()));
    }
  }

  public static Plan bind(PreparedQuery query, List<Expr.Literal> arguments) {
    check(arguments, query.parameters().size());
    return query.plan(arguments);
  }
}
