package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Expands a cube that is read as a table, without MEASURE. It has one row for each combination of
 * dimension values that occurs in any fact.
 */
record CubeScanExpander(Function<Cube, FactReader> readers) {
  /**
   * A plan with its scans of cubes replaced.
   *
   * @param distinct whether the plan's consumer ignores duplicate rows
   */
  Plan expand(Plan plan, boolean distinct) {
    if (plan instanceof Plan.Scan scan && scan.table() instanceof Cube) {
      return rows(CubeRowSelection.of(scan), distinct);
    }
    Optional<CubeRowSelection> selection = CubeRowSelection.savingWork(plan);
    if (selection.isPresent()) {
      return new Plan.Project(
          rows(selection.get(), false), selection.get().columns(), Plans.names(plan));
    }
    boolean rowByRow =
        (plan instanceof Plan.Project
                || plan instanceof Plan.Filter
                || plan instanceof Plan.Join
                || plan instanceof Plan.Sort)
            && Plans.expressions(plan).stream().allMatch(Expr::isDeterministic);
    boolean below =
        Plans.aggregation(plan).map(CubeScanExpander::ignoresRepeats).orElse(distinct && rowByRow);
    return plan.mapInputs(input -> expand(input, below));
  }

  static boolean ignoresRepeats(Plan.Aggregate aggregate) {
    return aggregate.calls().stream().allMatch(AggregateCall::ignoresRepeats)
        && aggregate.expressions().allMatch(Expr::isDeterministic);
  }

  /** The selected rows, with the columns of the selection's scan. */
  private Plan rows(CubeRowSelection selection, boolean distinct) {
    Plan.Scan scan = selection.scan();
    Cube cube = (Cube) scan.table();
    cube.requireAllFacts();
    FactReader facts = readers.apply(cube);
    List<Integer> measures = scan.fields().stream().filter(cube::isMeasureOrMetric).toList();
    List<Expr> columns = Expr.columnsOf(cube.columns().stream().map(Column::type).toList());
    List<Integer> dimensions =
        IntStream.range(0, cube.width())
            .filter(column -> cube.isDimension(column) && !cube.hidden().get(column))
            .filter(column -> !measures.isEmpty() || !distinct || scan.fields().contains(column))
            .boxed()
            .toList();
    List<Expr> keys = dimensions.stream().map(columns::get).toList();
    CubeSlice slice =
        CubeSlice.of(cube, StarJoin.empty(cube.width()), keys, List.of(), scan.hints());
    List<Integer> held = Plans.concat(dimensions, measures);
    UnaryOperator<List<Expr>> fields =
        all -> scan.fields().stream().map(held::indexOf).map(all::get).toList();
    if (measures.isEmpty()) {
      Plan all = new FactSubqueryPlanner(cube, facts, scan.hints()).groups(slice, cube.facts());
      return new Plan.Project(all, fields.apply(Plans.columns(all)), Plans.names(scan));
    }
    MeasureExpander expander = new MeasureExpander(slice, true, facts);
    List<Expr> values =
        measures.stream().map(column -> expander.value(columns.get(column), List.of())).toList();
    FactSubqueryJoin join = expander.join();
    Plan base = join.rowsWithoutTimeMetrics();
    List<Expr> known = join.columns(values, base);
    Stream<Expr> day =
        cube.time().stream().map(held::indexOf).filter(at -> at >= 0).mapToObj(known::get);
    Plan rows =
        selection.apply(base, fields.apply(known), day, facts.queries(), join::withTimeMetrics);
    return new Plan.Project(rows, fields.apply(join.columns(values, rows)), Plans.names(scan));
  }
}
