package io.cuboid.planner;

import io.cuboid.planner.algebra.SharedPlans;
import io.cuboid.planner.catalog.Model;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.cube.CubeExpander;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.planner.rollup.RollupCatalog;
import io.cuboid.planner.rollup.RollupMatcher;
import io.cuboid.planner.rollup.RollupScanExpander;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;

/**
 * Rewrites a plan over cubes and rollups as one over tables. It expands the cubes, then the rollups
 * that the query names, and last lets rollups answer aggregations of plain tables.
 */
final class CubeRewriter {

  private final RollupCatalog rollups;
  private final PlanningQueries queries;
  private final RollupMatcher matcher;

  CubeRewriter(Planner planner) {

    rollups = planner.data().rollups();
    queries =
        new PlanningQueries(
            planner.binder(),
            (plan, rows) -> planner.data().run(planner.optimize(apply(plan)), rows));
    matcher = new RollupMatcher(rollups, planner.functions(), queries);
  }

  Plan apply(Plan plan) {
    Plan overFacts =
        new CubeExpander(this::reader).apply(SharedPlans.normalize(plan, this::isRewritten));
    return matcher.applyToTables(
        new RollupScanExpander(rollups, queries.binder().functions(), this::reader)
            .apply(overFacts));
  }

  /** Whether an aggregation of a table's rows may be computed from other tables. */
  private boolean isRewritten(Table table) {
    return table instanceof Model || !rollups.current(table).isEmpty();
  }

  private FactReader reader(Cube cube) {
    return new FactReader(
        queries,
        request -> matcher.answer(cube, request),
        request -> matcher.recordMiss(cube, request),
        cube.policy());
  }
}
