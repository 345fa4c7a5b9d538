package io.cuboid.planner.cube;

import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.FanOutCheck;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Hints;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks a new cube against its data, for fan-out, double counting and inconsistent periods. Each
 * query checks again what it uses, since the data may change.
 */
public record CubeDataCheck(Cube cube, FactReader facts) {
  /** Throws if the whole cube is unusable, and returns a warning for each unusable measure. */
  public List<String> run() {
    FanOutCheck fanOutCheck = new FanOutCheck(facts.queries());
    cube.facts().forEach(fact -> fanOutCheck.join(fact.name(), fact.center(), fact.star()));
    new TimeDimensions(cube, facts, Hints.NONE).checkPeriods();
    List<String> warnings = new ArrayList<>();
    for (Fact fact : cube.facts()) {
      for (int measure : fact.measures().keySet()) {
        try {
          new DoubleCountingCheck(cube, facts, Hints.NONE).check(measure);
        } catch (CuboidException e) {
          if (e.state() != SqlState.MISUSED_MEASURE) {
            throw e;
          }
          warnings.add(String.valueOf(e.getMessage()));
        }
      }
    }
    return warnings;
  }
}
