package io.cuboid.planner;

import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.cube.CubeCheck;
import io.cuboid.planner.cube.Expansion;
import io.cuboid.planner.fact.Facts;
import io.cuboid.planner.fact.Probe;
import io.cuboid.planner.rollup.Matching;
import io.cuboid.planner.rollup.RollupRows;
import io.cuboid.planner.rollup.Rollups;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Turns a plan over cubes and rollups into one over tables, in which rollups answer what they can.
 */
public final class Modelling {
  private final Planner planner;
  private final Rollups rollups;
  private final Probe probe;
  private final Matching matching;

  Modelling(Planner planner) {
    this.planner = planner;
    rollups = planner.catalog().rollups();
    probe = new Probe(planner, this::apply);
    matching = new Matching(rollups, planner.functions(), probe);
  }

  /** Facts for which no rollup answers, as those that fill one must be. */
  public static Facts plainFacts(Planner planner) {
    return new Facts(new Probe(planner, UnaryOperator.identity()));
  }

  /** Checks a new cube against its data, and returns warnings. */
  public static List<String> check(Cube cube, Planner planner) {
    return new CubeCheck(cube, plainFacts(planner)).run();
  }

  Plan apply(Plan plan) {
    Plan overFacts = new Expansion(this::reader).apply(plan);
    return matching.applyToTables(
        new RollupRows(rollups, planner.functions(), this::reader).apply(overFacts));
  }

  private Facts reader(Cube cube) {
    return new Facts(
        probe,
        request -> matching.answer(cube, request),
        request -> matching.missed(cube, request),
        cube.policy());
  }
}
