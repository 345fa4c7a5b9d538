package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A subquery without the filters and projections at its top that read outer values: a join can
 * apply those itself.
 *
 * @param outputs the subquery's columns, over those of {@code rest}
 * @param conditions those that read outer values, over the columns of {@code rest}
 */
record PulledUpCorrelation(Plan rest, List<Expr> outputs, List<Expr> conditions) {
  static PulledUpCorrelation of(Plan plan) {
    if (!(plan instanceof Plan.Project || plan instanceof Plan.Filter || plan instanceof Plan.Sort)
        || !OuterReference.isIn(plan)) {
      return new PulledUpCorrelation(plan, Plans.columns(plan), List.of());
    }
    PulledUpCorrelation below = of(((Plan.Unary) plan).input());
    if (plan instanceof Plan.Project project) {
      return new PulledUpCorrelation(
          below.rest, Plans.map(project.expressions(), below::overRest), below.conditions);
    }
    if (plan instanceof Plan.Filter filter) {
      return new PulledUpCorrelation(
          below.rest,
          below.outputs,
          Plans.concat(below.conditions, below.overRest(filter.condition()).conjuncts()));
    }
    return below;
  }

  Expr overRest(Expr expression) {
    return expression.substitute(outputs::get);
  }

  /** The same, with the conditions that read no outer value put back on {@code rest}. */
  PulledUpCorrelation withLocalConditionsApplied() {
    Map<Boolean, List<Expr>> outer =
        conditions.stream().collect(Collectors.partitioningBy(OuterReference::isIn));
    return new PulledUpCorrelation(
        Plans.filter(rest, outer.getOrDefault(false, List.of())),
        outputs,
        outer.getOrDefault(true, List.of()));
  }
}
