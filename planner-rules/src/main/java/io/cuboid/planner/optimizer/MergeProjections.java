package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.ProjectionInlining;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/**
 * Writes a projection into the projection or aggregation above it, and drops one that changes
 * nothing. An aggregation then stands right on its filter and scan, where a source can take it.
 */
final class MergeProjections implements Rule.BottomUp {
  @Override
  public Plan rewrite(Plan node) {
    boolean aggregates = node instanceof Plan.Aggregate || node instanceof Plan.GroupingSets;
    if (!aggregates && !(node instanceof Plan.Project)) {
      return node;
    }
    Plan input = ((Plan.Unary) node).input();
    if (node instanceof Plan.Project project
        && project.expressions().equals(Plans.columns(input))) {
      return input instanceof Plan.Project || input instanceof Plan.Aggregate
          ? new NameOutputColumns(project.names()).apply(input)
          : input;
    }
    if (!(input instanceof Plan.Project below)) {
      return node;
    }
    List<Expr> readers = Plans.expressions(node);
    if (!ProjectionInlining.isSafe(readers, below.expressions())
        || !(aggregates || ProjectionInlining.duplicatesNothing(readers, below.expressions()))) {
      return node;
    }
    return rewrite(
        Plans.mapExpressions(node, reader -> reader.substitute(below.expressions()::get))
            .mapInputs(merged -> below.input()));
  }
}
