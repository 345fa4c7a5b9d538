package io.cuboid.planner.optimizer;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.function.Predicate;

/** COUNT of what is never NULL counts rows, and so need not read it. */
final class SimplifyCountOfNonNull {
  private SimplifyCountOfNonNull() {}

  static Plan apply(Plan node) {
    if (node instanceof Plan.GroupingSets sets) {
      return new Plan.GroupingSets(rewrite(sets.finest()), sets.sets());
    }
    return node instanceof Plan.Aggregate aggregate ? rewrite(aggregate) : node;
  }

  private static Plan.Aggregate rewrite(Plan.Aggregate aggregate) {
    List<Column> columns = aggregate.input().columns();
    Predicate<Expr> neverNull =
        value ->
            value instanceof Expr.ColumnRef column
                ? !columns.get(column.index()).nullable()
                : value instanceof Expr.Literal literal && literal.value() != null;
    List<AggregateCall> calls =
        aggregate.calls().stream()
            .map(
                call ->
                    call.function().equals("count")
                            && !call.distinct()
                            && call.arguments().stream().allMatch(neverNull)
                        ? new AggregateCall(
                            "count", List.of(), false, call.filter(), List.of(), call.type())
                        : call)
            .toList();
    return new Plan.Aggregate(aggregate.input(), aggregate.keys(), calls, aggregate.names());
  }
}
