package io.cuboid.planner;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.BoundQuery;
import io.cuboid.planner.optimizer.Optimizer;
import io.cuboid.planner.parser.Limits;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * A valid query, bound once for any number of executions. It belongs to no snapshot: each execution
 * reads the tables of its own planner, under that planner's rights.
 */
public final class PreparedQuery {
  private final BoundQuery bound;

  PreparedQuery(BoundQuery bound) {
    this.bound = bound;
  }

  /** See {@link BoundQuery#columns}. */
  public List<Column> columns() {
    return bound.columns();
  }

  /** The type that each {@code ?} is expected to have; an argument may have another. */
  public List<Type> parameters() {
    return bound.parameters();
  }

  public List<String> warnings() {
    return bound.warnings();
  }

  /** How often the query has been bound. */
  public int bindings() {
    return bound.bindings();
  }

  /** Whether {@link #columns} and {@link #parameters} still hold in a later statement. */
  public boolean isDescribedBy(Planner current) {
    return bound.isDescribedBy(current.binder());
  }

  /**
   * The optimized plan of one execution, over {@link Plan.Scan} leaves and with the result's column
   * names.
   *
   * @param maxRows the most rows to give, or 0 for all
   */
  public Plan plan(Planner current, List<Expr.Literal> arguments, long maxRows) {
    return Limits.onThisStack(
        () -> optimize(bound.instantiate(current.binder(), arguments), current, maxRows));
  }

  private static Plan optimize(Plan instance, Planner planner, long maxRows) {
    Plan limited = maxRows > 0 ? firstRows(instance, maxRows) : instance;
    if (instance instanceof Plan.Rows) {
      // The VALUES of an INSERT, which may be long and leave the rules nothing to do.
      return limited;
    }
    Plan overTables = new CubeRewriter(planner).apply(limited);
    Optional<String> objection = MistypedColumnCheck.objection(overTables);
    if (objection.isPresent()) {
      throw planner.catalog().guard().discreet(SqlState.BAD_DATA.error(objection.get()));
    }
    return Optimizer.optimize(
        overTables, Plans.names(instance), planner.binder().folding(), planner.functions());
  }

  /** The limit goes beneath projections, where it can make a top-N of a sort. */
  private static Plan firstRows(Plan plan, long count) {
    if (plan instanceof Plan.Project) {
      return plan.mapInputs(input -> firstRows(input, count));
    }
    return plan instanceof Plan.Limit limit
        ? new Plan.Limit(limit.input(), limit.offset(), Math.min(limit.count(), count))
        : new Plan.Limit(plan, 0, count);
  }
}
