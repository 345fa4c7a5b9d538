package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.OptionalLong;

/**
 * Guesses the sizes of plans from what their tables tell. The guesses steer only the join order.
 */
public final class StatisticsEstimator {
  /** A table that does not know its size is taken to be large, and so is streamed. */
  private static final double UNKNOWN_ROWS = 1_000_000;

  private static final double EQUALITY_SHARE = 0.1;
  private static final double OTHER_SHARE = 0.3;

  private final IdentityHashMap<Plan, Double> rows = new IdentityHashMap<>();
  private final IdentityHashMap<Table, Double> tableRows = new IdentityHashMap<>();

  /**
   * The values of an expression before any filter.
   *
   * @param distinct how many there are, if {@code known}, and otherwise how many at most
   * @param rows of the table that they come from
   */
  record Domain(double distinct, boolean known, double rows) {}

  public double rows(Plan plan) {
    Double known = rows.get(plan);
    if (known == null) {
      known = Math.max(1, count(plan));
      rows.put(plan, known);
    }
    return known;
  }

  /** Keeps what the join order found, which knows more than one join does. */
  Plan remember(Plan plan, double count) {
    rows.put(plan, count);
    return plan;
  }

  private double count(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return tableRows.computeIfAbsent(
          scan.table(),
          table -> table.estimatedRows().stream().asDoubleStream().findAny().orElse(UNKNOWN_ROWS));
    }
    if (plan instanceof Plan.Rows written) {
      return written.rows().size();
    }
    if (plan instanceof Plan.Filter filter) {
      return rows(filter.input()) * share(filter.input(), filter.condition());
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      double groups =
          aggregate.keys().stream()
              .mapToDouble(key -> domain(aggregate.input(), key).distinct())
              .reduce(1, (a, b) -> a * b);
      return Math.min(groups, rows(aggregate.input()));
    }
    if (plan instanceof Plan.Limit limit) {
      return Math.min((double) limit.count(), rows(limit.input()));
    }
    if (plan instanceof Plan.Join join) {
      return switch (join.kind()) {
        case SEMI, ANTI -> rows(join.left()) * OTHER_SHARE;
        case LEFT -> rows(join.left());
        case RIGHT -> rows(join.right());
        case INNER, FULL -> Math.max(rows(join.left()), rows(join.right()));
      };
    }
    return plan.inputs().stream().mapToDouble(this::rows).sum();
  }

  private double share(Plan input, Expr condition) {
    if (condition instanceof Expr.And and) {
      return and.operands().stream()
          .mapToDouble(operand -> share(input, operand))
          .reduce(1, (a, b) -> a * b);
    }
    if (condition instanceof Expr.Or or) {
      return Math.min(
          1, or.operands().stream().mapToDouble(operand -> share(input, operand)).sum());
    }
    if (condition instanceof Expr.Not not) {
      return Math.max(EQUALITY_SHARE, 1 - share(input, not.operand()));
    }
    if (condition instanceof Expr.In in) {
      return Math.min(1, in.values().size() * shareOfOne(input, in.operand()));
    }
    if (condition instanceof Expr.Compare compare) {
      return switch (compare.comparison()) {
        case EQUAL, NOT_DISTINCT -> shareOfOne(input, compare.left());
        case NOT_EQUAL -> 1 - EQUALITY_SHARE;
        default -> OTHER_SHARE;
      };
    }
    return EQUALITY_SHARE;
  }

  private double shareOfOne(Plan input, Expr value) {
    Domain domain = domain(input, value);
    return domain.known() ? 1 / domain.distinct() : EQUALITY_SHARE;
  }

  /** The share of pairs that pass a join condition other than an equality. */
  static double shareOfPairs() {
    return OTHER_SHARE;
  }

  Domain domain(Plan plan, Expr value) {
    BitSet columns = value.references();
    if (columns.cardinality() != 1) {
      return unknown(plan);
    }
    int column = columns.nextSetBit(0);
    if (plan instanceof Plan.Scan scan) {
      OptionalLong distinct = scan.table().estimatedDistinctValues(scan.fields().get(column));
      return distinct.isPresent()
          ? new Domain((double) Math.max(1, distinct.getAsLong()), true, rows(scan))
          : unknown(scan);
    }
    if (plan instanceof Plan.Project project) {
      return domain(project.input(), project.expressions().get(column));
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      return column < aggregate.keys().size()
          ? domain(aggregate.input(), aggregate.keys().get(column))
          : unknown(plan);
    }
    if (plan instanceof Plan.Join join) {
      int leftWidth = Plans.width(join.left());
      return column < leftWidth
          ? domain(join.left(), value)
          : domain(join.right(), Plans.shift(value, -leftWidth));
    }
    if (plan instanceof Plan.Filter || plan instanceof Plan.Sort || plan instanceof Plan.Limit) {
      return domain(plan.inputs().get(0), value);
    }
    return unknown(plan);
  }

  private Domain unknown(Plan plan) {
    return new Domain(rows(plan), false, rows(plan));
  }
}
