package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.ConstantFolder;
import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.planner.algebra.SharedPlans;
import io.cuboid.planner.algebra.Simplifier;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** Applies the rules, in order, to a plan that has no subqueries and reads no cube. */
public final class Optimizer {
  private Optimizer() {}

  /** The optimized plan, whose columns have these names. */
  public static Plan optimize(
      Plan plan, List<String> names, ConstantFolder folder, FunctionRegistry functions) {
    // A plan that followed a column's bounds would give away the values of hidden rows.
    boolean hidesRows = RowPolicyBarrier.isIn(plan) || OptimizationFence.isIn(plan);
    Statistics statistics = new StatisticsEstimator(!hidesRows);
    Rule rules =
        new Sequence(
            List.of(
                rules(new Simplifier(folder), statistics),
                new AggregateBeforeJoins(statistics, functions),
                new MergeProjections()));
    Plan optimized =
        SharedPlans.occurIn(plan)
            ? new ShareSubplans(rules, statistics).apply(plan)
            : rules.apply(plan);
    return new NameOutputColumns(names).apply(optimized);
  }

  static Rule rules(Simplifier simplifier, Statistics statistics) {
    return new Sequence(
        List.of(
            new PushDownFilters(simplifier),
            new ResolveFences(),
            new RemoveEmptyInputs(),
            new PushDownSemiJoins(statistics),
            new ReorderJoins(statistics),
            new PruneColumns(),
            new MergeProjections(),
            new SimplifyExpressions(simplifier),
            // Merging has made COUNT's argument a column, which may now be needed no more.
            new SimplifyCountOfNonNull(statistics),
            new PruneColumns(),
            new MergeProjections(),
            new LimitWindowRanks(),
            new ExtractJoinKeys(),
            new ChooseSemiJoinOrder(statistics)));
  }

  private record Sequence(List<Rule> rules) implements Rule {
    @Override
    public Plan apply(Plan plan) {
      Plan rewritten = plan;
      for (Rule rule : rules) {
        rewritten = rule.apply(rewritten);
      }
      return rewritten;
    }
  }
}
