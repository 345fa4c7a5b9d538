package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Rewrites expressions over a fact's rows as expressions over the keys of a summary of those rows.
 * It knows that {@code year(d)} can be computed from the key {@code date_trunc('month', d)}.
 */
public final class ExpressionRewriter {
  private final int rowWidth;
  private final int summaryWidth;
  private final Map<Expr, Expr> keys;
  private final Map<DateTruncation, Expr> truncations = new LinkedHashMap<>();

  /**
   * Columns from {@code rowWidth} on belong to tables that the query joins. They need no key, and
   * are renumbered to follow the summary's.
   *
   * @param keys the column of the summary that holds each key
   */
  public ExpressionRewriter(int rowWidth, int summaryWidth, Map<Expr, Expr> keys) {
    this.rowWidth = rowWidth;
    this.summaryWidth = summaryWidth;
    this.keys = keys;
    keys.forEach(
        (key, column) -> DateTruncation.of(key).ifPresent(found -> truncations.put(found, column)));
  }

  public boolean covers(Expr value) {
    if (whole(value).isPresent()) {
      return true;
    }
    return value instanceof Expr.ColumnRef column
        ? column.index() >= rowWidth
        : value.operands().stream().allMatch(this::covers);
  }

  /** Rewrites an expression, which this must {@link #covers cover}. */
  public Expr apply(Expr value) {
    Optional<Expr> whole = whole(value);
    if (whole.isPresent()) {
      return whole.get();
    }
    return value instanceof Expr.ColumnRef
        ? Plans.shift(value, summaryWidth - rowWidth)
        : value.mapOperands(this::apply);
  }

  private Optional<Expr> whole(Expr value) {
    Expr known = value instanceof Expr.Literal ? value : keys.get(value);
    if (known != null) {
      return Optional.of(known);
    }
    return truncations.entrySet().stream()
        .flatMap(key -> key.getKey().rewrite(value, key.getValue()).stream())
        .findFirst();
  }
}
