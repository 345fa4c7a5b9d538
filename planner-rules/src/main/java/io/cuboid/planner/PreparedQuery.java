package io.cuboid.planner;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;

/** A valid query, over its tables as they were when it was prepared. */
public interface PreparedQuery {
  /**
   * The result's columns, as far as they are known without arguments. Where a parameter decides a
   * type, as in {@code SELECT ?}, the columns of {@link #plan} are the true ones.
   */
  List<Column> columns();

  /** The type that each {@code ?} is expected to have; an argument may have another. */
  List<Type> parameters();

  List<String> warnings();

  /**
   * The optimized plan, over {@link Plan.Scan} leaves and with the result's column names.
   *
   * @param maxRows the most rows to give, or 0 for all
   */
  Plan plan(List<Expr.Literal> arguments, long maxRows);

  default Plan plan(List<Expr.Literal> arguments) {
    return plan(arguments, 0);
  }
}
