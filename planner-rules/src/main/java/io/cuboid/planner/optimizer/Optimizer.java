package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.ConstantFolder;
import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.Simplifier;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** Applies the rules, in order, to a plan without subqueries. */
public final class Optimizer {
  private Optimizer() {}

  public static Plan optimize(Plan translated, List<String> names, ConstantFolder folding) {
    Simplifier simplifier = new Simplifier(folding);
    Plan plan = OptimizationFence.resolve(new PushDownFilters(simplifier, false).apply(translated));
    plan = new ReorderJoins().apply(Plans.everywhere(plan, PushDownSemiJoins::apply));
    // Merging makes COUNT's argument a column, and counting rows instead frees that column.
    plan = MergeProjections.apply(PruneColumns.apply(plan));
    plan =
        Plans.everywhere(
            plan,
            node -> SimplifyCountOfNonNull.apply(Plans.mapExpressions(node, simplifier::simplify)));
    plan = MergeProjections.apply(PruneColumns.apply(plan));
    plan = Plans.everywhere(plan, ExtractJoinKeys::apply);
    return NameOutputColumns.apply(Plans.everywhere(plan, new ChooseSemiJoinOrder()::apply), names);
  }
}
