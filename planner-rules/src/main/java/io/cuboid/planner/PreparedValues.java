package io.cuboid.planner;

import io.cuboid.planner.analysis.Analyzer;
import io.cuboid.planner.analysis.ValuesList;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;

/** The VALUES of an INSERT, whose cells go straight to the types of their columns. */
record PreparedValues(
    Planner planner, ValuesList values, List<Column> columns, List<Type> parameters)
    implements PreparedQuery {
  /** Absent for any other query, and for VALUES with subqueries. */
  static Optional<PreparedQuery> of(Planner planner, Query query, List<Column> target) {
    int count = query.parameterCount();
    Analyzer analyzer = planner.analyzerWithoutArguments(count);
    try {
      return analyzer
          .constantRows(query, target)
          .map(
              values -> {
                Planner.requireWidth(values.rows().get(0).size(), target);
                return new PreparedValues(planner, values, target, analyzer.parameterTypes(count));
              });
    } catch (Analyzer.NeedsArguments e) {
      return Optional.empty();
    }
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }

  @Override
  public Plan plan(List<Expr.Literal> arguments, long maxRows) {
    Plan all =
        Limits.onThisStack(
            () -> values.plan(planner.binder(parameters.size(), arguments), columns));
    return maxRows > 0 ? new Plan.Limit(all, 0, maxRows) : all;
  }
}
