package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.OptionalLong;

/**
 * Derives statistics from what the tables tell, and from fixed selectivities. One serves one query.
 */
final class StatisticsEstimator implements Statistics {
  /** A table that does not know its size is taken to be large, and so is streamed. */
  private static final double UNKNOWN_ROWS = 1_000_000;

  private static final double EQUALITY_SELECTIVITY = 0.1;
  private static final double OTHER_SELECTIVITY = 0.3;

  private final IdentityHashMap<Plan, Double> rows = new IdentityHashMap<>();
  private final IdentityHashMap<Table, Double> tableRows = new IdentityHashMap<>();

  @Override
  public double rows(Plan plan) {
    Double known = rows.get(plan);
    if (known == null) {
      known = Math.max(1, count(plan));
      rows.put(plan, known);
    }
    return known;
  }

  @Override
  public void setRows(Plan plan, double count) {
    rows.put(plan, count);
  }

  @Override
  public boolean isNeverNull(Plan plan, Expr value) {
    return value instanceof Expr.ColumnRef column
        ? !plan.columns().get(column.index()).nullable()
        : value instanceof Expr.Literal literal && literal.value() != null;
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
      return rows(filter.input()) * selectivity(filter.input(), filter.condition());
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      double groups =
          aggregate.keys().stream()
              .mapToDouble(key -> distinctValues(aggregate.input(), key).count())
              .reduce(1, (a, b) -> a * b);
      return Math.min(groups, rows(aggregate.input()));
    }
    if (plan instanceof Plan.Limit limit) {
      return Math.min((double) limit.count(), rows(limit.input()));
    }
    if (plan instanceof Plan.Join join) {
      return switch (join.kind()) {
        case SEMI, ANTI -> rows(join.left()) * OTHER_SELECTIVITY;
        case LEFT -> rows(join.left());
        case RIGHT -> rows(join.right());
        case INNER, FULL -> Math.max(rows(join.left()), rows(join.right()));
      };
    }
    return plan.inputs().stream().mapToDouble(this::rows).sum();
  }

  private double selectivity(Plan input, Expr condition) {
    if (condition instanceof Expr.And and) {
      return and.operands().stream()
          .mapToDouble(operand -> selectivity(input, operand))
          .reduce(1, (a, b) -> a * b);
    }
    if (condition instanceof Expr.Or or) {
      return Math.min(
          1, or.operands().stream().mapToDouble(operand -> selectivity(input, operand)).sum());
    }
    if (condition instanceof Expr.Not not) {
      return Math.max(EQUALITY_SELECTIVITY, 1 - selectivity(input, not.operand()));
    }
    if (condition instanceof Expr.In in) {
      return Math.min(1, in.values().size() * equalitySelectivity(input, in.operand()));
    }
    if (condition instanceof Expr.Compare compare) {
      return switch (compare.comparison()) {
        case EQUAL, NOT_DISTINCT -> equalitySelectivity(input, compare.left());
        case NOT_EQUAL -> 1 - EQUALITY_SELECTIVITY;
        default -> OTHER_SELECTIVITY;
      };
    }
    return EQUALITY_SELECTIVITY;
  }

  private double equalitySelectivity(Plan input, Expr value) {
    DistinctValues values = distinctValues(input, value);
    return values.known() ? 1 / values.count() : EQUALITY_SELECTIVITY;
  }

  @Override
  public DistinctValues distinctValues(Plan plan, Expr value) {
    BitSet columns = value.references();
    if (columns.cardinality() != 1) {
      return unknown(plan);
    }
    int column = columns.nextSetBit(0);
    if (plan instanceof Plan.Scan scan) {
      OptionalLong distinct = scan.table().estimatedDistinctValues(scan.fields().get(column));
      return distinct.isPresent()
          ? new DistinctValues((double) Math.max(1, distinct.getAsLong()), true, rows(scan))
          : unknown(scan);
    }
    if (plan instanceof Plan.Project project) {
      return distinctValues(project.input(), project.expressions().get(column));
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      return column < aggregate.keys().size()
          ? distinctValues(aggregate.input(), aggregate.keys().get(column))
          : unknown(plan);
    }
    if (plan instanceof Plan.Join join) {
      int leftWidth = Plans.width(join.left());
      return column < leftWidth
          ? distinctValues(join.left(), value)
          : distinctValues(join.right(), Plans.shift(value, -leftWidth));
    }
    if (plan instanceof Plan.Filter || plan instanceof Plan.Sort || plan instanceof Plan.Limit) {
      return distinctValues(plan.inputs().get(0), value);
    }
    return unknown(plan);
  }

  private DistinctValues unknown(Plan plan) {
    return new DistinctValues(rows(plan), false, rows(plan));
  }
}
