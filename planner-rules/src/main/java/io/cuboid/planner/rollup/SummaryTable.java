package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.Merge;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.ExpressionRewriter;
import io.cuboid.planner.fact.Fact;
import io.cuboid.spi.function.Functions;
import io.cuboid.spi.plan.AggregateCall;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What a rollup holds of one fact. Its table has the number of a row's set, then the keys, then the
 * partial results.
 *
 * @param sets the rollup's sets whose dimensions the fact has, by their positions in the rollup
 * @param keys all the rollup's, as expressions of the fact's star; NULL where none of the sets has
 *     one
 * @param partials the count of rows first; a distinct count is held as a bitmap
 */
public record SummaryTable(
    Fact fact, Map<Integer, List<Integer>> sets, List<Expr> keys, List<AggregateCall> partials) {
  static final Expr SET = new Expr.ColumnRef(0, Type.INTEGER);
  static final AggregateCall ROWS = new AggregateCall("count", List.of(), Type.BIGINT);

  public List<Column> columns() {
    List<Column> columns = new ArrayList<>(List.of(new Column("set", Type.INTEGER)));
    keys.forEach(key -> columns.add(new Column("key" + columns.size(), key.type())));
    for (AggregateCall partial : partials) {
      String name =
          (partial.distinct() ? "bitmap" : partial.function()) + (columns.size() - keys.size());
      columns.add(new Column(name, partial.distinct() ? Type.VARBINARY : partial.type()));
    }
    return columns;
  }

  List<Expr> keyColumns() {
    return Plans.references(keys.stream().map(Expr::type).toList(), 1);
  }

  Expr column(AggregateCall partial) {
    int index = 1 + keys.size() + partials.indexOf(partial);
    return new Expr.ColumnRef(index, partial.distinct() ? Type.VARBINARY : partial.type());
  }

  /** Computes from the rows of one set. */
  ExpressionRewriter rewriterFor(int set) {
    Map<Expr, Expr> held = new LinkedHashMap<>();
    List<Expr> columns = keyColumns();
    keysOf(set).forEach(key -> held.put(keys.get(key), columns.get(key)));
    return new ExpressionRewriter(fact.star().width(), 1 + keys.size() + partials.size(), held);
  }

  List<Integer> keysOf(int set) {
    return Objects.requireNonNull(sets.get(set));
  }

  /** The call that gives a partial result's value for a group of stored rows. */
  AggregateCall merging(AggregateCall partial, Functions functions) {
    return partial.distinct()
        ? functions.bindAggregate(Functions.BITMAP_COUNT, List.of(column(partial)))
        : Merge.over(partial, column(partial), functions);
  }

  /** Whether it has every part of one of its fact's calls. */
  boolean holds(AggregateCall call, Functions functions) {
    List<AggregateCall> parts = Merge.parts(call, functions);
    return !parts.isEmpty() && partials.containsAll(parts);
  }

  /** Whether a partial result can be stored. */
  static boolean canHold(AggregateCall part) {
    return !part.distinct() || (part.function().equals("count") && part.arguments().size() == 1);
  }
}
