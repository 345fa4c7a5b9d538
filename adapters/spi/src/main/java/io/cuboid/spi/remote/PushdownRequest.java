package io.cuboid.spi.remote;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A plan that is offered for pushdown, taken apart into the clauses of one SELECT. Every expression
 * reads the scan's columns.
 *
 * @param conditions what a row must pass
 * @param outputs the columns returned; none when there is an aggregate
 * @param limit the most rows returned, or {@link Plan.Limit#ALL}
 */
public record PushdownRequest(
    Plan.Scan scan,
    List<Expr> conditions,
    List<Expr.ColumnRef> outputs,
    Plan.@Nullable Aggregate aggregate,
    long offset,
    long limit) {

  /**
   * Throws a {@link UnsupportedPushdown} for any other shape, and for a projection that computes.
   */
  public static PushdownRequest of(Plan plan) {
    Plan.Limit limit =
        plan instanceof Plan.Limit top ? top : new Plan.Limit(plan, 0, Plan.Limit.ALL);
    Plan rest = limit.input();
    List<Expr.ColumnRef> outputs =
        IntStream.range(0, plan.columns().size())
            .mapToObj(index -> new Expr.ColumnRef(index, plan.columns().get(index).type()))
            .toList();
    Plan.Aggregate aggregate = null;
    if (rest instanceof Plan.Aggregate grouping) {
      aggregate = grouping;
      outputs = List.of();
      rest = grouping.input();
    } else if (rest instanceof Plan.Project project) {
      outputs = project.expressions().stream().map(PushdownRequest::column).toList();
      rest = project.input();
    }
    List<Expr> conditions = List.of();
    if (rest instanceof Plan.Filter filter) {
      conditions = filter.condition().conjuncts();
      rest = filter.input();
    }
    if (rest instanceof Plan.Scan scan) {
      return new PushdownRequest(
          scan, conditions, outputs, aggregate, limit.offset(), limit.count());
    }
    throw new UnsupportedPushdown("the source only filters, groups and limits one table");
  }

  private static Expr.ColumnRef column(Expr output) {
    if (output instanceof Expr.ColumnRef column) {
      return column;
    }
    throw new UnsupportedPushdown("computing a column in the source saves nothing");
  }
}
