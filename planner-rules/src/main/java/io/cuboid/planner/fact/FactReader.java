package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Plans aggregations of a cube's facts: over a rollup where one matches, and otherwise over the
 * fact's rows.
 *
 * @param rollups gives the plan over a matching rollup, if there is one
 * @param onRollupMiss is told of each request that has to read the fact
 * @param policy the user's row policy on the cube, which is added to every request
 */
public record FactReader(
    PlanningQueries queries,
    Function<AggregateRequest, Optional<Plan>> rollups,
    Consumer<AggregateRequest> onRollupMiss,
    Optional<Expr> policy) {
  /** A reader that uses no rollup and applies no cube policy. */
  public FactReader(PlanningQueries queries) {
    this(queries, request -> Optional.empty(), request -> {}, Optional.empty());
  }

  /**
   * Turns {@code COUNT(DISTINCT x)} into a call that collects a bitmap of the values. Wide values
   * are numbered first, so bitmaps are comparable only within one request's result.
   */
  public static AggregateCall bitmapOf(AggregateCall distinct) {
    return new AggregateCall(FunctionMetadata.BITMAP, distinct.arguments(), Type.VARBINARY)
        .where(distinct.conditions());
  }

  /** Whether a call is {@code COUNT(DISTINCT x)}, which {@link #bitmapOf} can stand for. */
  public static boolean isDistinctCount(AggregateCall call) {
    return call.distinct()
        && call.metadata().equals(FunctionMetadata.COUNT)
        && call.arguments().size() == 1;
  }

  public FunctionRegistry functions() {
    return queries.binder().functions();
  }

  public Plan answer(AggregateRequest request) {
    return fromRollup(request).orElseGet(() -> fromRows(underPolicy(request)));
  }

  public Optional<Plan> fromRollup(AggregateRequest request) {
    return rollups.apply(underPolicy(request));
  }

  /** The request's keys for each row of the fact, without aggregating. */
  public Plan rows(AggregateRequest asked) {
    AggregateRequest request = underPolicy(asked);
    StarJoin.Joined rows = joined(request);
    return Plans.project(rows.plan(), Plans.map(request.keys(), rows.remap()));
  }

  private Plan fromRows(AggregateRequest request) {
    onRollupMiss.accept(request.pruned());
    StarJoin.Joined joined = joined(request);
    Plan rows = joined.plan();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall written : request.calls()) {
      AggregateCall call = written.map(joined.remap());
      if (call.function().equals(FunctionRegistry.BITMAP)) {
        Expr value = Plans.onlyIf(call.filter(), call.arguments().get(0));
        if (!fitsBitmap(value.type())) {
          rows = numbered(rows, joined.plan(), value);
          value = new Expr.ColumnRef(Plans.width(rows) - 1, Type.BIGINT);
        }
        call = functions().bindAggregate(FunctionRegistry.BITMAP, List.of(value.as(Type.INTEGER)));
      }
      calls.add(call);
    }
    return Plans.aggregate(rows, Plans.map(request.keys(), joined.remap()), request.sets(), calls);
  }

  /** Whether values of a type can go into a 32-bit bitmap as they are. */
  public static boolean fitsBitmap(Type type) {
    return type.isInteger() && !type.equals(Type.BIGINT);
  }

  /**
   * Appends to {@code rows} the number of {@code value} among its distinct values in {@code all}.
   */
  private static Plan numbered(Plan rows, Plan all, Expr value) {
    Plan dictionary =
        Plans.withRowNumber(Plans.aggregate(all, List.of(value), List.of()), List.of(), List.of());
    Expr entry = new Expr.ColumnRef(Plans.width(rows), value.type());
    return Plans.join(
        Plan.Join.Kind.LEFT,
        rows,
        dictionary,
        List.of(new Expr.Compare(Comparison.EQUAL, value, entry)));
  }

  private AggregateRequest underPolicy(AggregateRequest request) {
    AggregateRequest own = queries.conceals() ? FactSecurityBarrier.ofFilters(request) : request;
    return own.where(
        policy.map(request.fact()::rewrite).map(RowPolicyBarrier::of).stream().toList());
  }

  private StarJoin.Joined joined(AggregateRequest request) {
    Fact fact = request.fact();
    StarJoin star =
        fact.star()
            .mapLinks(link -> link.withTable(link.table().hinted(request.hints())))
            .then(request.star());
    Plan center = fact.center().hinted(request.hints());
    StarJoin needed = star.prunedFor(request.values());
    return queries.conceals()
        ? FactSecurityBarrier.join(new FanOutCheck(queries), request, center, needed)
        : new FanOutCheck(queries).join(fact.name(), center, needed);
  }
}
