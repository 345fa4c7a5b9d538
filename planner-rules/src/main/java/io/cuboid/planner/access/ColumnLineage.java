package io.cuboid.planner.access;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.planner.fact.StarJoinView;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the columns of a view or a cube that would tell of a restricted column: those computed from
 * one, and all of them where one decides which rows there are, or their order.
 *
 * @param restricted the positions of each table's restricted columns
 */
public record ColumnLineage(Function<Table, BitSet> restricted) {
  /**
   * What depends on a restricted column.
   *
   * @param columns those whose values do
   * @param rows whether the number or the order of the rows does
   */
  private record Taint(BitSet columns, boolean rows) {
    boolean reaches(Expr value) {
      return value.references().intersects(columns);
    }

    boolean reaches(Stream<Expr> values) {
      return values.anyMatch(this::reaches);
    }

    boolean reaches(AggregateCall call) {
      return rows || reaches(call.expressions());
    }
  }

  /** Takes a plan as it was written, before any optimization. */
  public BitSet of(Plan plan) {
    Taint taint = taint(plan);
    return taint.rows() ? where(Plans.width(plan), column -> true) : taint.columns();
  }

  /** Dimensions and measures. A metric is left to {@link Cube.Attribute#dependencies}. */
  public BitSet of(Cube cube) {
    BitSet columns = new BitSet();
    for (Fact fact : cube.facts()) {
      Taint star = taint(fact);
      if (star.rows()) {
        return where(cube.width(), column -> true);
      }
      BitSet calls = where(fact.calls().size(), call -> star.reaches(fact.calls().get(call)));
      columns.or(
          where(
              cube.width(),
              column ->
                  star.reaches(Stream.ofNullable(fact.dimensions().get(column)))
                      || new Taint(calls, false)
                          .reaches(Stream.ofNullable(fact.measures().get(column)))));
    }
    return columns;
  }

  private Taint taint(Fact fact) {
    StarJoin star = fact.star();
    Taint center = taint(fact.center());
    BitSet columns = (BitSet) center.columns().clone();
    boolean rows = center.rows();
    for (int index = 0; index < star.links().size(); index++) {
      StarJoin.Link link = star.links().get(index);
      Taint table = taint(link.table());
      int start = star.start(index);
      table.columns().stream().forEach(column -> columns.set(start + column));
      if (table.rows() || Plans.read(link.conditions()).intersects(columns)) {
        // A fact's join never repeats its rows, so a LEFT JOIN decides only what it adds to them.
        columns.set(start, star.start(index + 1));
        rows |= link.kind() != Plan.Join.Kind.LEFT;
      }
    }
    return new Taint(columns, rows || Plans.read(star.filters()).intersects(columns));
  }

  private Taint taint(Plan plan) {
    return taint(plan, false);
  }

  /** Takes whether an aggregation above sets the {@link CubeGrain} of the plan's cube. */
  private Taint taint(Plan plan, boolean regrouped) {
    if (plan instanceof Plan.Scan scan) {
      BitSet closed = restricted.apply(scan.table());
      boolean split =
          CubeGrain.includesAny(scan.table(), closed)
              && !(regrouped && scan.table() instanceof Cube);
      return new Taint(
          where(scan.fields().size(), at -> closed.get(scan.fields().get(at))),
          split || (!closed.isEmpty() && closed.cardinality() == scan.table().columns().size()));
    }
    if (plan instanceof Plan.Join join) {
      return taint(join, taint(join.left(), regrouped), taint(join.right(), regrouped));
    }
    Optional<Plan.Aggregate> aggregation = Plans.aggregation(plan);
    if (aggregation.isPresent()) {
      return ofGroups(aggregation.get());
    }
    if (plan instanceof Plan.Unary unary) {
      return taint(unary, taint(unary.input(), regrouped));
    }
    BitSet columns = new BitSet();
    boolean rows = false;
    for (Plan input : plan.inputs()) {
      Taint taint = taint(input);
      columns.or(taint.columns());
      rows |= taint.rows();
    }
    return new Taint(columns, rows);
  }

  private static Taint taint(Plan.Unary plan, Taint input) {
    if (plan instanceof Plan.Project project) {
      List<Expr> values = project.expressions();
      return new Taint(where(values.size(), at -> input.reaches(values.get(at))), input.rows());
    }
    if (plan instanceof Plan.Window window) {
      int first = Plans.width(window.input());
      BitSet columns = (BitSet) input.columns().clone();
      columns.set(first, Plans.width(window), input.reaches(Plans.expressions(window).stream()));
      return new Taint(columns, input.rows());
    }
    return new Taint(
        input.columns(), input.rows() || input.reaches(Plans.expressions(plan).stream()));
  }

  private Taint ofGroups(Plan.Aggregate aggregate) {
    List<Expr> keys = aggregate.keys();
    Optional<StarJoinView> cube = CubeGrain.regrouped(aggregate);
    Taint input = taint(aggregate.input(), cube.isPresent());
    BitSet columns = new BitSet();
    for (int at = 0; at < aggregate.calls().size(); at++) {
      AggregateCall call = aggregate.calls().get(at);
      boolean readsGrain = cube.isPresent() && !CubeGrain.isIgnoredBy(call, cube.get());
      columns.set(keys.size() + at, (readsGrain ? taint(aggregate.input()) : input).reaches(call));
    }
    // Without keys there is one row, whatever the input.
    return new Taint(columns, !keys.isEmpty() && (input.rows() || input.reaches(keys.stream())));
  }

  private static Taint taint(Plan.Join join, Taint left, Taint right) {
    int first = Plans.width(join.left());
    BitSet both = (BitSet) left.columns().clone();
    right.columns().stream().forEach(column -> both.set(first + column));
    boolean matches =
        join.condition().references().intersects(both)
            || join.keys().stream()
                .anyMatch(key -> left.reaches(key.left()) || right.reaches(key.right()));
    return new Taint(both.get(0, Plans.width(join)), left.rows() || right.rows() || matches);
  }

  private static BitSet where(int count, IntPredicate test) {
    BitSet found = new BitSet();
    IntStream.range(0, count).filter(test).forEach(found::set);
    return found;
  }
}
