package io.cuboid.planner.cube;

import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import java.util.Objects;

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
    SymmetricAggregates.substitute(
        Objects.requireNonNull(fact.measures().get(measure)),
        (call, per) -> {
          SymmetricAggregates.onlyLink(fact.star(), fact.calls().get(call)).stream()
              .filter(
                  link -> per.isEmpty() && new SymmetricAggregates(fact, link).occurs(facts, hints))
              .findFirst()
              .ifPresent(
                  link -> {
                    throw new SuggestedFixes(cube, facts.queries()).repeated(fact, measure, link);
                  });
          return new Expr.ColumnRef(call, fact.calls().get(call).type());
        });
  }
}
