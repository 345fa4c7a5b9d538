package io.cuboid.planner.cube;

import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import java.util.Objects;
import java.util.OptionalInt;

/**
 * Refuses a measure that aggregates a joined table's rows without {@code PER}, if the join repeats
 * those rows. The data is checked at each query.
 */
public record DoubleCountingCheck(Cube cube, FactReader facts, Hints hints) {
  /** Checks a measure, or each measure that a metric reads. */
  public void check(int column) {
    cube.column(column).references().stream()
        .filter(cube::isMeasureOrMetric)
        .forEach(this::checkMeasure);
  }

  private void checkMeasure(int measure) {
    Fact fact = cube.factsOf(measure).get(0);
    Expr value = Objects.requireNonNull(fact.measures().get(measure));
    for (int call : SymmetricAggregates.callsWithoutPer(value).toArray()) {
      OptionalInt link = SymmetricAggregates.onlyLink(fact.star(), fact.calls().get(call));
      if (link.isPresent() && new SymmetricAggregates(fact, link.getAsInt()).occurs(facts, hints)) {
        throw new SuggestedFixes(cube, facts.queries()).repeated(fact, measure, link.getAsInt());
      }
    }
  }
}
