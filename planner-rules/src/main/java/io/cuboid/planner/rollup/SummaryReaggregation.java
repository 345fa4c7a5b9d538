package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The plans that compute a summary table's rows from its own stored rows. */
public record SummaryReaggregation(SummaryTable summary, FunctionRegistry functions) {
  /** The stored rows merged to one for each group, where appends have left several. */
  public Plan compacted(Table stored) {
    Plan rows = new Plan.Scan(stored, Hints.NONE);
    return typed(
        Plans.aggregate(
            rows, Plans.concat(List.of(SummaryTable.SET), summary.keyColumns()), merges()));
  }

  /** The rows of {@code sets}, aggregated from the set {@code finer}, which has all their keys. */
  public Plan derived(Table stored, int finer, List<Integer> sets) {
    Plan rows =
        new Plan.Filter(
            new Plan.Scan(stored, Hints.NONE), Plans.isAmong(SummaryTable.SET, List.of(finer)));
    return stored(rows, summary.keyColumns(), sets, merges());
  }

  /**
   * The stored rows of {@code sets} for which {@code range}, a condition on the fact, is not true.
   */
  public Plan outside(Table stored, List<Integer> sets, Expr range) {
    List<Expr> kept = new ArrayList<>();
    for (int set : sets) {
      Expr inside =
          new Expr.Compare(
              Comparison.NOT_DISTINCT, summary.rewriterFor(set).apply(range), Expr.Literal.TRUE);
      kept.add(
          new Expr.And(
              List.of(Plans.isAmong(SummaryTable.SET, List.of(set)), new Expr.Not(inside))));
    }
    return new Plan.Filter(
        new Plan.Scan(stored, Hints.NONE), kept.size() == 1 ? kept.get(0) : new Expr.Or(kept));
  }

  /** The sets whose keys decide {@code range}, so that each row is wholly inside or outside it. */
  public List<Integer> setsAlignedWith(Expr range) {
    return summary.sets().keySet().stream()
        .filter(set -> summary.rewriterFor(set).covers(range))
        .toList();
  }

  /** A set in {@code among} that has all the keys of {@code set}. */
  public Optional<Integer> finer(int set, List<Integer> among) {
    return among.stream()
        .filter(other -> summary.keysOf(other).containsAll(summary.keysOf(set)))
        .findFirst();
  }

  /**
   * Aggregates rows into the summary table's layout. Unlike in SQL, the empty grouping set gets no
   * row when there is no input.
   */
  Plan stored(Plan rows, List<Expr> keys, List<Integer> sets, List<AggregateCall> calls) {
    List<List<Integer>> groupingSets = sets.stream().map(summary::keysOf).toList();
    Plan grouped =
        Plans.aggregate(rows, SummaryTable.keysUsedBy(groupingSets, keys), groupingSets, calls);
    List<Expr> columns = new ArrayList<>(Plans.columns(grouped));
    Expr hasRows =
        new Expr.Compare(
            Comparison.GREATER, columns.get(keys.size()).as(Type.BIGINT), Literals.bigint(0));
    columns.add(0, Plans.lookUp(columns.remove(columns.size() - 1), sets, functions));
    return typed(Plans.project(new Plan.Filter(grouped, hasRows), columns));
  }

  private List<AggregateCall> merges() {
    return summary.partials().stream()
        .map(
            partial ->
                partial.distinct()
                    ? functions.bindAggregate(
                        FunctionRegistry.BITMAP, List.of(summary.column(partial)))
                    : summary.merging(partial, functions))
        .toList();
  }

  private Plan typed(Plan rows) {
    List<Column> stored = summary.columns();
    List<Expr> columns = Plans.columns(rows);
    return Plans.project(
        rows,
        IntStream.range(0, stored.size())
            .mapToObj(at -> columns.get(at).as(stored.get(at).type()))
            .toList());
  }
}
