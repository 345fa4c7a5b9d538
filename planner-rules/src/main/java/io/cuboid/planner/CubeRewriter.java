package io.cuboid.planner;

import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.cube.CubeDataCheck;
import io.cuboid.planner.cube.CubeExpander;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.planner.rollup.RollupCatalog;
import io.cuboid.planner.rollup.RollupMatcher;
import io.cuboid.planner.rollup.RollupScanExpander;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Turns a plan over cubes and rollups into one over tables, in which rollups answer what they can.
 */
public final class CubeRewriter {
  private final Planner planner;
  private final RollupCatalog rollups;
  private final PlanningQueries queries;
  private final RollupMatcher matching;

  CubeRewriter(Planner planner) {
    this.planner = planner;
    rollups = planner.catalog().rollups();
    queries = new PlanningQueries(planner, this::apply);
    matching = new RollupMatcher(rollups, planner.functions(), queries);
  }

  /** Facts for which no rollup answers, as those that fill one must be. */
  public static FactReader plainFacts(Planner planner) {
    return new FactReader(new PlanningQueries(planner, UnaryOperator.identity()));
  }

  /** Checks a new cube against its data, and returns warnings. */
  public static List<String> check(Cube cube, Planner planner) {
    return new CubeDataCheck(cube, plainFacts(planner)).run();
  }

  Plan apply(Plan plan) {
    Plan overFacts = new CubeExpander(this::reader).apply(plan);
    return matching.applyToTables(
        new RollupScanExpander(rollups, planner.functions(), this::reader).apply(overFacts));
  }

  private FactReader reader(Cube cube) {
    return new FactReader(
        queries,
        request -> matching.answer(cube, request),
        request -> matching.recordMiss(cube, request),
        cube.policy());
  }
}
