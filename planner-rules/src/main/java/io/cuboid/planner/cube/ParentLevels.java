package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.Fact;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/**
 * The higher levels of a hierarchy for groups that name only lower ones, such as each city's region
 * in a query by city alone.
 *
 * @param slice groups by the query's keys in the hierarchy, and then by the higher levels
 * @param own how many of those keys are the query's
 * @param facts the facts from whose rows the parents are read
 */
record ParentLevels(CubeSlice slice, int own, List<Fact> facts) {
  List<Integer> ownKeys() {
    return List.copyOf(slice.keys().keySet()).subList(0, own);
  }

  List<Integer> higherKeys() {
    return slice.keys().keySet().stream().skip(own).toList();
  }

  /**
   * A lookup table: the slice's keys, then a column that is never NULL. A group with several
   * parents has no row.
   */
  Plan table(FactSubqueryPlanner subqueries) {
    Plan pairs = subqueries.groups(slice, facts);
    List<Expr> keys = Plans.columns(pairs);
    FunctionRegistry functions = subqueries.facts().functions();
    List<AggregateCall> calls = new ArrayList<>();
    keys.subList(own, keys.size())
        .forEach(level -> calls.add(functions.bindAggregate("any_value", List.of(level))));
    calls.add(AggregateCall.COUNT_ROWS);
    Plan counted = Plans.aggregate(pairs, keys.subList(0, own), calls);
    return new Plan.Filter(
        counted,
        new Expr.Compare(
            Comparison.EQUAL, Plans.columns(counted).get(keys.size()), Literals.bigint(1)));
  }
}
