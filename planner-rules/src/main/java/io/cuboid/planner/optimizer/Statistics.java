package io.cuboid.planner.optimizer;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;

/** What rules may know about a plan's rows without reading them. No estimate decides an answer. */
interface Statistics {
  /** The estimated number of rows: at least 1. */
  double rows(Plan plan);

  /** Takes an estimate from a rule that has worked out a better one for this very node. */
  void setRows(Plan plan, double rows);

  /** The values that an expression takes, ignoring the plan's filters. */
  ColumnValues values(Plan plan, Expr value);

  /** The estimated number of combinations that some expressions have in a plan's rows. */
  double groups(Plan plan, List<Expr> keys);

  /** Whether an expression is certain to have a value in every row. */
  boolean isNeverNull(Plan plan, Expr value);
}
