package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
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
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The plans that fill a summary table from fact rows. Keys and partial aggregates are over {@code
 * rows}.
 *
 * <p>Distinct counts are stored as bitmaps of 32-bit numbers. An INTEGER is its own number; any
 * other value gets the next free one in a dictionary.
 */
public record SummaryLoad(
    SummaryTable summary,
    Plan rows,
    List<Expr> keys,
    List<AggregateCall> partials,
    FunctionRegistry functions) {
  /**
   * Loads the fact's rows that pass {@code conditions}, which are over its star join.
   *
   * @param fact the summary's fact, or its {@link Fact#delta}
   */
  public static SummaryLoad of(
      SummaryTable summary, Fact fact, List<Expr> conditions, FactReader facts) {
    BitSet read =
        Plans.read(
            AggregateRequest.of(fact, summary.keys(), summary.partials(), Hints.NONE).values());
    List<Expr> columns = fact.columns();
    // A constant, since rows without any column cannot be stored.
    List<Expr> kept =
        Plans.concat(read.stream().mapToObj(columns::get).toList(), List.of(Expr.Literal.TRUE));
    UnaryOperator<Expr> rewrite =
        value -> value.renumber(column -> read.get(0, column).cardinality());

    return new SummaryLoad(
        summary,
        facts.rows(AggregateRequest.of(fact, kept, List.of(), Hints.NONE).where(conditions)),
        Plans.map(summary.keys(), rewrite),
        summary.partials().stream().map(call -> call.map(rewrite)).toList(),
        facts.functions());
  }

  /** The same load, from a stored copy of {@link #rows}. */
  public SummaryLoad over(Table copy) {
    return new SummaryLoad(summary, new Plan.Scan(copy, Hints.NONE), keys, partials, functions);
  }

  /** The columns of each dictionary that is needed, by the index of its partial aggregate. */
  public Map<Integer, List<Column>> dictionaries() {
    Map<Integer, List<Column>> dictionaries = new TreeMap<>();
    for (int partial = 0; partial < partials.size(); partial++) {
      Type type = partials.get(partial).distinct() ? counted(partial).type() : Type.INTEGER;
      if (!FactReader.fitsBitmap(type)) {
        dictionaries.put(
            partial, List.of(new Column("value", type), new Column("number", Type.INTEGER)));
      }
    }
    return dictionaries;
  }

  /** The values that a dictionary lacks, numbered on from its {@code entries} rows. */
  public Plan newEntries(int partial, Table dictionary, long entries) {
    Plan distinct = Plans.aggregate(rows, List.of(counted(partial)), List.of());
    Expr value = Plans.columns(distinct).get(0);
    Plan unknown =
        Plans.join(
            Plan.Join.Kind.ANTI,
            new Plan.Filter(distinct, new Expr.Not(new Expr.IsNull(value))),
            new Plan.Scan(dictionary, Hints.NONE),
            List.of(new Expr.Compare(Comparison.EQUAL, value, Plans.shift(value, 1))));
    Expr number =
        functions.bindScalar(
            "+", List.of(new Expr.ColumnRef(1, Type.BIGINT), Literals.bigint(entries)));
    return Plans.project(
        Plans.withRowNumber(unknown, List.of(), List.of()),
        List.of(value, number.as(Type.INTEGER)));
  }

  /** The summary's rows for some grouping sets. The dictionaries must hold every value by now. */
  public Plan summarize(List<Integer> sets, Map<Integer, Table> dictionaries) {
    Plan numbered = rows;
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : partials) {
      if (!call.distinct()) {
        calls.add(call);
        continue;
      }
      Expr value = counted(calls.size());
      Table dictionary = dictionaries.get(calls.size());
      if (dictionary != null) {
        int start = Plans.width(numbered);
        Expr on =
            new Expr.Compare(Comparison.EQUAL, value, new Expr.ColumnRef(start, value.type()));
        Plan entries = new Plan.Scan(dictionary, Hints.NONE);
        numbered = Plans.join(Plan.Join.Kind.LEFT, numbered, entries, List.of(on));
        value = new Expr.ColumnRef(start + 1, Type.INTEGER);
      }
      calls.add(functions.bindAggregate(FunctionRegistry.BITMAP, List.of(value.as(Type.INTEGER))));
    }
    return new SummaryReaggregation(summary, functions).stored(numbered, keys, sets, calls);
  }

  private Expr counted(int partial) {
    AggregateCall call = partials.get(partial);
    return Plans.onlyIf(call.filter(), call.arguments().get(0));
  }
}
