package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A query that is bound once and then instantiated for each execution. It holds no table, so it can
 * outlive the snapshot in which it was bound. It is bound again only if a table's columns or a view
 * have changed, or if an argument changes a column's type or decides what the query reads.
 */
public final class BoundQuery {
  private final Query query;
  private final @Nullable List<Column> target;
  private final List<Column> columns;
  private final List<Type> parameters;
  private final @Nullable Assumptions described;
  private volatile List<String> warnings;
  private volatile @Nullable BoundPlan bound;
  private final AtomicInteger bindings = new AtomicInteger(1);

  BoundQuery(Binder binder, Query query, @Nullable List<Column> target) {
    this.query = query;
    this.target = target;
    int count = query.parameterCount();
    BindState state =
        state(binder, binder.calls(count, Collections.nCopies(count, Literals.NULL)), false);
    List<Column> known;
    try {
      BoundPlan plan = BoundPlan.of(query, target, state);
      bound = plan;
      known = plan.columns();
    } catch (BindState.NeedsArguments e) {
      known = Objects.requireNonNullElse(target, List.of());
    }
    columns = known;
    described = Optional.ofNullable(bound).map(BoundPlan::assumptions).orElse(null);
    parameters = state.parameters().list(count);
    warnings = List.copyOf(state.warnings());
  }

  /**
   * The result's columns, as far as they are known without arguments. Where a parameter decides a
   * type, as in {@code SELECT ?}, the columns of an execution's plan are the true ones.
   */
  public List<Column> columns() {
    return columns;
  }

  /** The type that each {@code ?} is expected to have; an argument may have another. */
  public List<Type> parameters() {
    return parameters;
  }

  public List<String> warnings() {
    return warnings;
  }

  /** Whether {@link #columns} and {@link #parameters} still hold in a later statement. */
  public boolean isDescribedBy(Binder binder) {
    int count = parameters.size();
    CallResolver calls = binder.calls(count, Collections.nCopies(count, Literals.NULL));
    return described != null && described.hold(binder.tables(query), calls, binder.options());
  }

  /** How often the query has been bound. */
  public int bindings() {
    return bindings.get();
  }

  /**
   * One execution's plan, with the result's column names and without subqueries.
   *
   * @param binder that of the executing statement, whose tables, rights and clock apply
   */
  public Plan instantiate(Binder binder, List<Expr.Literal> arguments) {
    CallResolver calls = binder.calls(parameters.size(), arguments);
    TableResolver tables = binder.tables(query);
    Plan plan =
        Optional.ofNullable(bound)
            .flatMap(earlier -> earlier.reuse(tables, calls, binder.options()))
            .orElseGet(() -> bindAgain(binder, calls).instantiate(tables, calls));
    return TimeZoneAlignment.align(
        plan,
        calls.zone(),
        zone -> {
          CallResolver there = calls.in(zone);
          return BoundPlan.of(query, target, state(binder, there, true)).instantiate(tables, there);
        });
  }

  private BoundPlan bindAgain(Binder binder, CallResolver calls) {
    bindings.incrementAndGet();
    BindState state = state(binder, calls, true);
    BoundPlan plan = BoundPlan.of(query, target, state);
    bound = plan;
    warnings = List.copyOf(state.warnings());
    return plan;
  }

  private BindState state(Binder binder, CallResolver calls, boolean hasArguments) {
    return new BindState(
        binder.tables(query), calls, binder.options(), UntypedColumns.AS_NULLS, hasArguments);
  }
}
