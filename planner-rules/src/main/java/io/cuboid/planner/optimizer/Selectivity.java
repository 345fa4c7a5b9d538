package io.cuboid.planner.optimizer;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Estimates the fraction of rows that pass a condition, as if values were spread evenly. */
record Selectivity(Function<Expr, ColumnValues> values) {
  /** For an inequality of which nothing is known. */
  static final double INEQUALITY = 0.3;

  /** For any other condition of which nothing is known. */
  private static final double OTHER = 0.1;

  /** A function such as {@code substring} may have far fewer values than its argument. */
  private static final double MOST_VALUES_OF_A_FUNCTION = 50;

  double of(Expr condition) {
    double fraction = 1;
    Map<Expr, List<Expr.Compare>> ranges = new LinkedHashMap<>();
    // Conditions on one value are not independent: the narrowest counts.
    Map<Expr, Double> narrowest = new LinkedHashMap<>();
    for (Expr conjunct : condition.conjuncts()) {
      if (conjunct instanceof Expr.Compare compare && isBound(compare)) {
        ranges.computeIfAbsent(compare.left(), value -> new ArrayList<>()).add(compare);
      } else if (conjunct instanceof Expr.Compare || conjunct instanceof Expr.In) {
        narrowest.merge(conjunct.operands().get(0), ofOne(conjunct), Math::min);
      } else {
        fraction *= ofOne(conjunct);
      }
    }
    ranges.forEach(
        (value, bounds) -> narrowest.merge(value, ofRange(values.apply(value), bounds), Math::min));
    return narrowest.values().stream().reduce(fraction, (a, b) -> a * b);
  }

  private double ofOne(Expr condition) {
    if (condition instanceof Expr.Or or) {
      return Math.min(1, or.operands().stream().mapToDouble(this::of).sum());
    } else if (condition instanceof Expr.Not not) {
      return Math.max(OTHER, 1 - of(not.operand()));
    } else if (condition instanceof Expr.In in) {
      return Math.min(1, in.values().size() * ofEquality(in.operand()));
    } else if (condition instanceof Expr.Compare compare) {
      return switch (compare.comparison()) {
        case EQUAL, NOT_DISTINCT -> ofEquality(compare.left());
        case NOT_EQUAL -> 1 - OTHER;
        default -> INEQUALITY;
      };
    }
    return condition.equals(Expr.Literal.TRUE) ? 1 : OTHER;
  }

  private double ofEquality(Expr value) {
    ColumnValues column = values.apply(value);
    if (!column.known()) {
      return OTHER;
    }
    return 1
        / (isColumn(value) ? column.count() : Math.min(column.count(), MOST_VALUES_OF_A_FUNCTION));
  }

  /** Whether it is a column, perhaps cast. */
  static boolean isColumn(Expr value) {
    return value instanceof Expr.Cast cast
        ? isColumn(cast.operand())
        : value instanceof Expr.ColumnRef;
  }

  private static boolean isBound(Expr.Compare compare) {
    return (isUpper(compare.comparison()) || isUpper(compare.comparison().swapped()))
        && compare.right() instanceof Expr.Literal literal
        && !Double.isNaN(ColumnValues.position(literal.value()));
  }

  private static boolean isUpper(Comparison comparison) {
    return comparison == Comparison.LESS || comparison == Comparison.LESS_OR_EQUAL;
  }

  /** Takes the values to lie at equal distances. Bounds that leave none count as leaving one. */
  private static double ofRange(ColumnValues column, List<Expr.Compare> bounds) {
    ColumnValues.Interval all = column.interval().orElse(null);
    if (all == null) {
      return Math.pow(INEQUALITY, bounds.size());
    }
    double step = all.length() / Math.max(1, column.count() - 1);
    double least = all.least();
    double most = all.most();
    for (Expr.Compare bound : bounds) {
      double end = ColumnValues.position(((Expr.Literal) bound.right()).value());
      double excluded = bound.comparison().holds(0) ? 0 : step;
      if (isUpper(bound.comparison())) {
        most = Math.min(most, end - excluded);
      } else {
        least = Math.max(least, end + excluded);
      }
    }
    return (Math.max(0, most - least) + step) / (all.length() + step);
  }
}
