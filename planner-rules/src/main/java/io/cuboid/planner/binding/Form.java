package io.cuboid.planner.binding;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * What a call means, apart from the inputs that it computes from a row. Calcite sees only those
 * inputs and the type: every constant is in here, where no rule of Calcite's can reach it.
 */
public sealed interface Form {
  record Scalar(Term value) implements Form {}

  record Aggregate(
      String function, boolean distinct, List<Term> arguments, Term filter, List<Order> order)
      implements Form {}

  /** An aggregate or a window function over a frame. */
  record Window(
      Aggregate call,
      List<Term> partition,
      List<Order> order,
      WindowCall.Unit unit,
      Edge start,
      Edge end,
      boolean ignoreNulls)
      implements Form {}

  /** The key that tells grouping sets apart: the position of a row's set in {@code sets}. */
  record GroupingSet(List<List<Integer>> sets) implements Form {}

  /**
   * A query in an expression. Its inputs are the values compared with the query's rows, and then
   * those that the query reads as {@link Outer}.
   *
   * @param comparison only for {@link Use#ANY}
   */
  record Subquery(Use use, Comparison comparison, int compared, RelNode query) implements Form {
    /** What the expression asks of the query. */
    public enum Use {
      VALUE,
      EXISTS,
      ANY
    }
  }

  /** A value of the enclosing query, by its position among those that the subquery reads. */
  record Outer(int slot) implements Form {}

  /** The condition of a SEMI or ANTI join, which Calcite takes for a LEFT join. */
  record Match(Plan.Join.Kind kind) implements Form {}

  /** A term of an ORDER BY. */
  record Order(Term value, boolean descending, boolean nullsFirst) {}

  /** As {@link WindowCall.Edge}. */
  record Edge(boolean unbounded, @Nullable Term value) {}
}
