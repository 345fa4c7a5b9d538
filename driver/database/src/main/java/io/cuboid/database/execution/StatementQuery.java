package io.cuboid.database.execution;

import io.cuboid.database.planning.PlanningCounters;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A query of a statement, during one run. It is bound when it is first needed.
 *
 * @param kept its bound form, which the runs of the statement share
 */
public record StatementQuery(
    Planner planner,
    Query query,
    List<Column> target,
    AtomicReference<@Nullable PreparedQuery> kept,
    PlanningCounters counters) {
  public static void checkArguments(List<Expr.Literal> arguments, int parameters) {
    if (arguments.size() != parameters) {
      throw SqlState.UNBOUND_PARAMETER.error(
          "The statement has %s '?' and was given %s values; bind each in a prepared statement"
              .formatted(parameters, arguments.size()));
    }
  }

  /** The query with the columns and parameter types that it has in this run's catalog. */
  public PreparedQuery describe() {
    PreparedQuery known = kept.get();
    return known != null && known.isDescribedBy(planner) ? known : bind();
  }

  public int parameterCount() {
    return prepared().parameters().size();
  }

  /** Complete once the query has been planned. */
  public List<String> warnings() {
    return prepared().warnings();
  }

  public Plan plan(List<Expr.Literal> arguments) {
    return plan(arguments, 0);
  }

  /** The optimized plan, for at most {@code maxRows} rows, or all if that is 0. */
  public Plan plan(List<Expr.Literal> arguments, long maxRows) {
    checkArguments(arguments, parameterCount());
    PreparedQuery prepared = prepared();
    int bindings = prepared.bindings();
    Plan plan = prepared.plan(planner, arguments, maxRows);
    counters.bound().add(prepared.bindings() - bindings);
    counters.optimized().increment();
    return plan;
  }

  private PreparedQuery prepared() {
    PreparedQuery known = kept.get();
    return known != null ? known : bind();
  }

  private PreparedQuery bind() {
    PreparedQuery prepared =
        target.isEmpty() ? planner.prepare(query) : planner.prepare(query, target);
    counters.bound().increment();
    kept.set(prepared);
    return prepared;
  }
}
