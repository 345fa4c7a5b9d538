package io.cuboid.planner.cube;

import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.FanOutCheck;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Hints;
import java.util.ArrayList;
import java.util.List;

/** What the data can tell about a cube when it is made. Each query checks again what it uses. */
public record CubeDataCheck(Cube cube, FactReader facts) {
  /** Fails for a fault of the whole cube, and returns one of a single measure as a warning. */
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
