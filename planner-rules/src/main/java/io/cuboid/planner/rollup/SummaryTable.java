package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.AggregateDecomposition;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.ExpressionRewriter;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The part of a rollup that pre-aggregates one fact. Its stored columns are the index of a row's
 * grouping set, the keys, and the partial aggregates.
 *
 * @param sets the rollup's grouping sets whose dimensions the fact has, by their index in the
 *     rollup
 * @param keys all of the rollup's keys, over the fact's star join; NULL for one that none of {@code
 *     sets} uses
 * @param partials the partial aggregates, starting with {@code count(*)}; a distinct count is
 *     stored as a bitmap
 */
public record SummaryTable(
    Fact fact, Map<Integer, List<Integer>> sets, List<Expr> keys, List<AggregateCall> partials) {
  static final Expr SET = new Expr.ColumnRef(0, Type.INTEGER);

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

  /** Rewrites expressions over the fact as expressions over the stored rows of one set. */
  ExpressionRewriter rewriterFor(int set) {
    Map<Expr, Expr> held = new LinkedHashMap<>();
    List<Expr> columns = keyColumns();
    keysOf(set).forEach(key -> held.put(keys.get(key), columns.get(key)));
    return new ExpressionRewriter(fact.star().width(), 1 + keys.size() + partials.size(), held);
  }

  List<Integer> keysOf(int set) {
    return Objects.requireNonNull(sets.get(set));
  }

  /** The call that merges a partial aggregate over a group of stored rows. */
  AggregateCall merging(AggregateCall partial, FunctionRegistry functions) {
    return partial.distinct()
        ? functions.bindAggregate(FunctionRegistry.BITMAP_COUNT, List.of(column(partial)))
        : AggregateDecomposition.mergeCall(partial, column(partial), functions);
  }

  /** Whether it stores every partial aggregate that one of its fact's calls needs. */
  boolean holds(AggregateCall call, FunctionRegistry functions) {
    List<AggregateCall> parts = AggregateDecomposition.parts(call, functions);
    return !parts.isEmpty() && partials.containsAll(parts);
  }

  /** The keys, with NULL in place of each that none of the grouping sets uses. */
  static List<Expr> keysUsedBy(Collection<List<Integer>> sets, List<Expr> keys) {
    List<Expr> used = new ArrayList<>(Plans.map(keys, key -> new Expr.Literal(null, key.type())));
    sets.forEach(set -> set.forEach(key -> used.set(key, keys.get(key))));
    return List.copyOf(used);
  }

  /** Whether a partial aggregate can be stored. Of distinct ones, only a count of one value can. */
  static boolean canHold(AggregateCall part) {
    return !part.distinct() || FactReader.isDistinctCount(part);
  }
}
