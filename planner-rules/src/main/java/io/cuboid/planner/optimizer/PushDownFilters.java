package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Fallibility;
import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.ProjectionInlining;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.planner.algebra.Simplifier;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/**
 * Moves each conjunct of a filter or a join as near to the scans as its meaning allows.
 *
 * @param fenced whether the conditions have passed an {@link OptimizationFence}, and so must stay
 *     unable to fail
 */
record PushDownFilters(Simplifier simplifier, boolean fenced) implements Rule {
  PushDownFilters(Simplifier simplifier) {
    this(simplifier, false);
  }

  @Override
  public Plan apply(Plan plan) {
    return push(plan, List.of());
  }

  /** The plan, filtered by some more conditions. */
  Plan push(Plan plan, List<Expr> written) {
    List<Expr> conditions = written.isEmpty() ? written : simplifier.conjuncts(Expr.allOf(written));
    if (conditions.contains(Expr.Literal.FALSE)) {
      return new Plan.Rows(plan.columns(), List.of());
    }
    if (OptimizationFence.is(plan) && !OptimizationFence.isNeededBy(plan)) {
      return push(plan.inputs().get(0), conditions);
    }
    if (plan instanceof Plan.Filter filter) {
      List<Expr> all = Plans.concat(filter.condition().conjuncts(), conditions);
      int fence = all.lastIndexOf(OptimizationFence.MARK);
      return fence < 0
          ? push(filter.input(), guarded(all))
          : throughFence(
              Plans.filter(filter.input(), all.subList(0, fence)),
              all.subList(fence + 1, all.size()));
    }
    if (plan instanceof Plan.Join join) {
      return new JoinFilterPushdown(this, join).apply(conditions);
    }
    if (plan instanceof Plan.Project project) {
      return through(plan, conditions, project.expressions(), index -> true);
    }
    if (plan instanceof Plan.Aggregate aggregate && !aggregate.keys().isEmpty()) {
      return through(plan, conditions, aggregate.keys(), index -> index < aggregate.keys().size());
    }
    if (plan instanceof Plan.GroupingSets sets && sets.sets().stream().noneMatch(List::isEmpty)) {
      return through(
          plan,
          conditions,
          sets.finest().keys(),
          index -> sets.sets().stream().allMatch(set -> set.contains(index)));
    }
    if (plan instanceof Plan.Window window) {
      List<Expr> columns = Plans.columns(window.input());
      return through(
          plan,
          conditions,
          columns,
          index -> index < columns.size() && window.partition().contains(columns.get(index)));
    }
    if (plan instanceof Plan.Sort || plan instanceof Plan.UnionAll) {
      return through(plan, conditions, Plans.columns(plan), index -> true);
    }
    return Plans.filter(plan.mapInputs(this::apply), conditions);
  }

  /** Pushes the filters inside a fence first, then the outer conditions that cannot fail. */
  private Plan throughFence(Plan rows, List<Expr> conditions) {
    Map<Boolean, List<Expr>> safe =
        conditions.stream().collect(Collectors.partitioningBy(Fallibility::cannotFail));
    Plan inside =
        new PushDownFilters(simplifier, true)
            .push(fenced ? rows : apply(rows), safe.getOrDefault(true, List.of()));
    return Plans.filter(OptimizationFence.around(inside), safe.getOrDefault(false, List.of()));
  }

  /**
   * Pushes below a node the conditions that read only the columns that pass through it.
   *
   * @param sources what each of those columns is, in terms of the node's input
   */
  private Plan through(
      Plan node, List<Expr> conditions, List<Expr> sources, IntPredicate passable) {
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    boolean stopped = false;
    for (Expr condition : conditions) {
      if (condition.isDeterministic()
          && condition.references().stream().allMatch(passable)
          && ProjectionInlining.isSafe(List.of(condition), sources)) {
        Expr inlined = condition.substitute(sources::get);
        if (fenced && !Fallibility.cannotFail(inlined)) {
          above.add(condition);
          stopped = true;
        } else {
          below.add(inlined);
        }
      } else {
        above.add(condition);
      }
    }
    Plan rows = node.mapInputs(input -> push(input, below));
    return Plans.filter(stopped ? OptimizationFence.closed(rows) : rows, above);
  }

  /** Unwraps each {@link RowPolicyBarrier}, and guards the other conditions with its policy. */
  private List<Expr> guarded(List<Expr> conditions) {
    List<Expr> policies = RowPolicyBarrier.policies(conditions);
    if (policies.isEmpty()) {
      return conditions;
    }
    List<Expr> others =
        simplifier.conjuncts(
            Expr.allOf(conditions.stream().filter(each -> !RowPolicyBarrier.is(each)).toList()));
    return Plans.concat(
        policies, Plans.map(others, each -> RowPolicyBarrier.guard(each, policies)));
  }
}
