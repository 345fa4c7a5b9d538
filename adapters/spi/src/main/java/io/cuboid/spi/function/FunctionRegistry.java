package io.cuboid.spi.function;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import java.util.List;
import java.util.Set;

/**
 * The engine's functions as the planner sees them. Names are in lower case, and operators are
 * functions too. Arguments that suit no overload of a function are a class 42 error that lists its
 * overloads.
 */
public interface FunctionRegistry {
  /**
   * An aggregate that plans may call and SQL may not: the set of some INTEGERs, or the union of
   * such sets, as bytes.
   */
  String BITMAP = FunctionMetadata.BITMAP.name();

  /** Likewise: how many numbers the union of some {@link #BITMAP}s has. */
  String BITMAP_COUNT = "$bitmap_count";

  /**
   * Likewise: the sizes of 64 unions of {@link #BITMAP}s, as text with commas between. Each bitmap
   * comes with a BIGINT whose bits, from the lowest, say which unions it is part of.
   */
  String UNION_COUNTS = "$union_counts";

  /** Every name and alias of a scalar function. */
  Set<String> scalarNames();

  /** Whether that set has a name, which is quicker to tell than the set is to make. */
  default boolean isScalar(String name) {
    return scalarNames().contains(name);
  }

  /** Those of the scalar functions that the session added. Each statement may get other values. */
  Set<String> sessionNames();

  /** Every name and alias of an aggregate, each of which also works over a window. */
  Set<String> aggregateNames();

  /** The functions that work only over a window. */
  Set<String> windowNames();

  /**
   * The typed expression for a call, with its arguments cast as needed. A constant argument should
   * be a literal, since its value may decide the type, as in {@code round(price, 1)}.
   */
  Expr bindScalar(String name, List<Expr> arguments);

  /** The same for an aggregate or a window function, over all rows. */
  AggregateCall bindAggregate(String name, List<Expr> arguments);
}
