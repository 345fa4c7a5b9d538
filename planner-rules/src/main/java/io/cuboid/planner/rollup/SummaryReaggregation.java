package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.function.Functions;
import io.cuboid.spi.plan.AggregateCall;
import io.cuboid.spi.plan.Comparison;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The plans that make a summary's rows from its own. */
public record SummaryReaggregation(SummaryTable summary, Functions functions) {
  /** The same with one row for each group, where appends have left several. */
  public Plan compacted(Table stored) {
    Plan rows = new Plan.Scan(stored, Hints.NONE);
    return typed(
        Plans.aggregate(
            rows, Plans.concat(List.of(SummaryTable.SET), summary.keyColumns()), merges()));
  }

  /** The rows of some sets, from those of one that has all their keys. */
  public Plan derived(Table stored, int finer, List<Integer> sets) {
    Plan rows =
        new Plan.Filter(
            new Plan.Scan(stored, Hints.NONE), Plans.isAmong(SummaryTable.SET, List.of(finer)));
    return stored(rows, summary.keyColumns(), sets, merges());
  }

  /** The rows of some sets for which a condition on the fact is not true. */
  public Plan outside(Table stored, List<Integer> sets, Expr range) {
    List<Expr> kept =
        sets.stream()
            .<Expr>map(
                set ->
                    new Expr.And(
                        List.of(
                            Plans.isAmong(SummaryTable.SET, List.of(set)),
                            new Expr.Not(
                                new Expr.Compare(
                                    Comparison.NOT_DISTINCT,
                                    summary.rewriterFor(set).apply(range),
                                    Expr.Literal.TRUE)))))
            .toList();
    return new Plan.Filter(
        new Plan.Scan(stored, Hints.NONE), kept.size() == 1 ? kept.get(0) : new Expr.Or(kept));
  }

  /** The sets whose every row lies wholly inside or outside a condition on the fact. */
  public List<Integer> setsAlignedWith(Expr range) {
    return summary.sets().keySet().stream()
        .filter(set -> summary.rewriterFor(set).covers(range))
        .toList();
  }

  /** One of some sets that has all the keys of another. */
  public Optional<Integer> finer(int set, List<Integer> among) {
    return among.stream()
        .filter(other -> summary.keysOf(other).containsAll(summary.keysOf(set)))
        .findFirst();
  }

  /**
   * An aggregation in the layout of the summary's table. Over no rows, the empty set has no group
   * either.
   */
  Plan stored(Plan rows, List<Expr> keys, List<Integer> sets, List<AggregateCall> calls) {
    List<Expr> needed =
        IntStream.range(0, keys.size())
            .mapToObj(
                key ->
                    sets.stream().anyMatch(set -> summary.keysOf(set).contains(key))
                        ? keys.get(key)
                        : new Expr.Literal(null, keys.get(key).type()))
            .toList();
    Plan grouped =
        Plans.aggregate(rows, needed, sets.stream().map(summary::keysOf).toList(), calls);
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
                    ? functions.bindAggregate(Functions.BITMAP, List.of(summary.column(partial)))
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
