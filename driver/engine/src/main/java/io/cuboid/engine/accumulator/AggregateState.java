package io.cuboid.engine.accumulator;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Vector;
import java.util.List;

/**
 * What an aggregate accumulates.
 *
 * @param guards a row counts only if none of these is NULL
 * @param distinct whether rows that are equal in inputs and guards count once
 */
public record AggregateState(
    Accumulator.Factory factory, List<Expr> inputs, List<Expr> guards, boolean distinct) {
  /** Accumulates a call's arguments, skipping rows in which one is NULL. */
  static AggregateState of(Accumulator.Factory factory, AggregateCall call) {
    return of(factory, call.arguments(), call.arguments(), call);
  }

  /** A FILTER becomes NULLs, so that the rows it turns away are neither evaluated nor counted. */
  static AggregateState of(
      Accumulator.Factory factory, List<Expr> inputs, List<Expr> guards, AggregateCall call) {
    if (!call.isFiltered()) {
      return new AggregateState(factory, inputs, guards, call.distinct());
    }
    return new AggregateState(
        factory,
        filtered(inputs, call),
        filtered(guards.isEmpty() ? List.of(Expr.Literal.TRUE) : guards, call),
        call.distinct());
  }

  static List<Expr> filtered(List<Expr> values, AggregateCall call) {
    return !call.isFiltered()
        ? values
        : values.stream()
            .<Expr>map(
                v ->
                    new Expr.Case(
                        List.of(call.filter()), List.of(v), new Expr.Literal(null, v.type())))
            .toList();
  }

  /** The same state without DISTINCT, for an aggregate to which duplicates make no difference. */
  AggregateState withRepeats() {
    return new AggregateState(factory, inputs, guards, false);
  }

  public List<Type> inputTypes() {
    return inputs.stream().map(Expr::type).toList();
  }

  public Accumulator newAccumulator() {
    return newAccumulator(new GroupCells());
  }

  /** An accumulator that shares its cells with the others of a table. */
  public Accumulator newAccumulator(GroupCells cells) {
    return factory.create(inputTypes(), cells);
  }

  public List<Type> types() {
    return newAccumulator().states(0, 0).columns().stream().map(Vector::type).toList();
  }

  /**
   * The statistics of an input's rows that are the columns of this state; none if there are not.
   */
  public List<Statistic> asStatistics() {
    if (factory == CountAccumulator.FACTORY && guards.isEmpty()) {
      return List.of(Statistic.ROWS);
    }
    if (distinct || guards.size() != 1 || !(guards.get(0) instanceof Expr.ColumnRef column)) {
      return List.of();
    }
    return statisticKinds(column.type().layout() == Layout.LONG).stream()
        .map(kind -> new Statistic(kind, column.index()))
        .toList();
  }

  private List<Statistic.Kind> statisticKinds(boolean integers) {
    if (factory == CountAccumulator.FACTORY) {
      return List.of(Statistic.Kind.COUNT);
    } else if (factory == ExactSumAccumulator.FACTORY && integers) {
      return List.of(Statistic.Kind.SUM, Statistic.Kind.COUNT);
    } else if (factory == LongFoldAccumulator.Operation.MIN) {
      return List.of(Statistic.Kind.MIN);
    }
    return factory == LongFoldAccumulator.Operation.MAX ? List.of(Statistic.Kind.MAX) : List.of();
  }

  /** Whether a state grows with its rows, so that merging costs as much as adding them. */
  public boolean isHolistic() {
    return factory instanceof CollectingAccumulator.Factory;
  }
}
