package io.cuboid.planner;

import io.cuboid.planner.access.RowPolicy;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.cube.CubeFunctions;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.planner.optimizer.Optimizer;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import java.util.List;

/** Turns the queries of one statement into plans. Making one costs nothing. */
public record Planner(Binder binder, PlanningData data) {
  public Planner(
      Catalog catalog,
      FunctionRegistry functions,
      Evaluator evaluator,
      Binder.Options options,
      PlanningData data) {
    this(new Binder(catalog, Overlay.NONE, new CubeFunctions(functions), evaluator, options), data);
  }

  /** This planner, with the names that a session adds for the text of its queries. */
  public Planner withOverlay(Overlay overlay) {
    return new Planner(new Binder(catalog(), overlay, functions(), evaluator(), options()), data);
  }

  public Catalog catalog() {
    return binder.catalog();
  }

  public FunctionRegistry functions() {
    return binder.functions();
  }

  public Evaluator evaluator() {
    return binder.evaluator();
  }

  public Binder.Options options() {
    return binder.options();
  }

  public PreparedQuery prepare(Query query) {
    return new PreparedQuery(binder.bind(query, null));
  }

  /**
   * Prepares the rows of an INSERT: the result has the types of {@code target}, by position, and a
   * different number of columns is an error.
   */
  public PreparedQuery prepare(Query query, List<Column> target) {
    List<Column> columns =
        target.stream().map(column -> new Column(column.name(), column.type())).toList();
    return new PreparedQuery(binder.bind(query, columns));
  }

  /** The optimized plan of a query without parameters. */
  public Plan plan(Query query) {
    return prepare(query).plan(this, List.of(), 0);
  }

  /** The condition of a row policy, over the columns of its table or cube. */
  public Expr bindPolicy(RowPolicy policy, Table table) {
    return policy.bind(table, queries(), this::plan);
  }

  /** Runs queries over plain tables, without rollups. */
  public PlanningQueries queries() {
    return new PlanningQueries(binder, (plan, rows) -> data.run(optimize(plan), rows));
  }

  /** Optimizes a plan that reads no cube, and lets no rollup answer for it. */
  public Plan optimize(Plan plan) {
    return Optimizer.optimize(plan, Plans.names(plan), binder.folding(), functions());
  }
}
