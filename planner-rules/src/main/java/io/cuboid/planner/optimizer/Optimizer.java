package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Fence;
import io.cuboid.planner.algebra.Folding;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.Simplifier;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** Applies the rules, in order, to a plan without subqueries. */
public final class Optimizer {
  private Optimizer() {}

  public static Plan optimize(Plan translated, List<String> names, Folding folding) {
    Simplifier simplifier = new Simplifier(folding);
    Plan plan = Fence.resolve(new PushFilters(simplifier, false).apply(translated));
    plan = new OrderJoins().apply(Plans.everywhere(plan, PushSemiJoins::apply));
    // Merging makes COUNT's argument a column, and counting rows instead frees that column.
    plan = MergeProjections.apply(PruneColumns.apply(plan));
    plan =
        Plans.everywhere(
            plan, node -> CountRows.apply(Plans.mapExpressions(node, simplifier::simplify)));
    plan = MergeProjections.apply(PruneColumns.apply(plan));
    plan = Plans.everywhere(plan, ExtractJoinKeys::apply);
    return NameColumns.apply(Plans.everywhere(plan, new ReadSmallerFirst()::apply), names);
  }
}
