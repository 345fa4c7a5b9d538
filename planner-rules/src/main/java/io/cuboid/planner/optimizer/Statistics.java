package io.cuboid.planner.optimizer;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;

/** What rules may know about a plan's rows without reading them. No estimate decides an answer. */
interface Statistics {
  /** The estimated number of rows: at least 1. */
  double rows(Plan plan);

  /** Takes an estimate from a rule that has worked out a better one for this very node. */
  void setRows(Plan plan, double rows);

  /** The estimated number of values that an expression takes, ignoring the plan's filters. */
  DistinctValues distinctValues(Plan plan, Expr value);

  /** Whether an expression is certain to have a value in every row. */
  boolean isNeverNull(Plan plan, Expr value);

  /**
   * The number of distinct values.
   *
   * @param count an estimate if {@code known}, and otherwise only an upper bound
   * @param tableRows the rows of the table that the values come from
   */
  record DistinctValues(double count, boolean known, double tableRows) {}
}
