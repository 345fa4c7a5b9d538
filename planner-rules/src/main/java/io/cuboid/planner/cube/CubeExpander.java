package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.catalog.Model;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.StarJoinView;
import io.cuboid.planner.optimizer.PruneColumns;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Replaces the cubes in a plan by aggregations of their facts.
 *
 * @param readers gives the reader of a cube's facts
 */
public record CubeExpander(Function<Cube, FactReader> readers) {

  public Plan apply(Plan plan) {
    Plan expanded = plan;
    if (plan.walk()
        .anyMatch(node -> node instanceof Plan.Scan scan && scan.table() instanceof Model)) {
      // Pruning tells which measures are still read from the rows of a cube or a rollup.
      expanded =
          new CubeScanExpander(readers)
              .expand(
                  new PruneColumns().apply(Plans.transformUp(plan, this::expandAggregation)),
                  false);
    }
    MeasureValidator.refuseOutsideCubes(expanded);
    return expanded;
  }

  /**
   * If a node aggregates a cube's measures or counts its rows, replaces it by a plan over the
   * facts.
   */
  private Plan expandAggregation(Plan node) {
    MeasureValidator.refuse(node);
    Plan.Aggregate aggregate = Plans.aggregation(node).orElse(null);
    if (aggregate == null) {
      return node;
    }
    Map<Integer, String> measures = MeasureValidator.measuresBelow(node);
    // A scalar subquery's single value is read from a row.
    Predicate<AggregateCall> ofMeasure =
        call ->
            !call.function().equals("single_value")
                && MeasureValidator.first(measures, call.expressions()).isPresent();
    List<StarJoinView> views =
        aggregate.expressions().allMatch(Expr::isDeterministic)
            ? StarJoinView.onScans(aggregate.input(), scan -> scan.table() instanceof Cube)
            : List.of();
    Predicate<StarJoinView> readsFactRows =
        each -> aggregate.calls().stream().anyMatch(call -> aggregatesFactRows(call, each));
    Optional<StarJoinView> found =
        aggregate.calls().stream().anyMatch(ofMeasure)
            ? Optional.of(viewOf(views, aggregate, measures))
            : views.stream().filter(readsFactRows).findFirst();
    if (found.isEmpty()) {
      return node;
    }
    StarJoinView view = found.get();
    Cube cube = cubeOf(view);
    List<Expr> keys = Plans.map(aggregate.keys(), view::rewrite);
    Hints hints = view.center().firstScan().hints();
    CubeSlice slice = CubeSlice.of(cube, view.star(), keys, Plans.sets(node), hints);
    FactReader facts = readers.apply(cube);
    MeasureExpander expander = new MeasureExpander(slice, false, facts);
    List<Optional<Expr>> values = new ArrayList<>();
    List<AggregateCall> others = new ArrayList<>();
    for (AggregateCall call : aggregate.calls()) {
      AggregateCall overCube = call.map(view::rewrite);
      if (ofMeasure.test(call)) {
        Expr formula = formula(overCube, cube, facts.functions());
        values.add(Optional.of(expander.value(formula, overCube.conditions()).as(call.type())));
      } else if (aggregatesFactRows(call, view)) {
        values.add(Optional.of(expander.overFirstFact(overCube)));
      } else {
        values.add(Optional.empty());
        others.add(call);
      }
    }
    Plan overRows = Plans.aggregate(aggregate.input(), aggregate.keys(), slice.sets(), others);
    Plan plan = expander.join().groups(values, overRows);
    return new Plan.Project(plan, Plans.columns(plan), Plans.names(node));
  }

  /**
   * Whether a call without measures counts rows, or sums or averages dimensions. Duplicates change
   * such a result, so it is computed over a fact's rows and not over the cube's groups.
   */
  public static boolean aggregatesFactRows(AggregateCall call, StarJoinView view) {
    return (call.has(Property.ADDITIVE) || call.function().equals("avg"))
        && !call.distinct()
        && (call.has(Property.COUNTS)
            || Plans.read(Plans.map(call.arguments(), view::rewrite)).length()
                <= cubeOf(view).width());
  }

  private static Cube cubeOf(StarJoinView view) {
    return (Cube) view.center().firstScan().table();
  }

  /** The view around the one cube from which all of the aggregation's measures come. */
  private static StarJoinView viewOf(
      List<StarJoinView> views, Plan.Aggregate aggregate, Map<Integer, String> measures) {
    List<Integer> read =
        Plans.read(aggregate.expressions().toList()).stream()
            .filter(measures::containsKey)
            .boxed()
            .toList();
    for (StarJoinView view : views) {
      Stream<BitSet> sources = read.stream().map(view.columns()::get).map(Expr::references);
      if (sources.allMatch(columns -> cubeOf(view).firstMeasureIn(columns).isPresent())) {
        return view;
      }
    }
    throw SqlState.MISUSED_MEASURE.error(
        "The measure '%1$s' cannot be aggregated past a union, a window, a random value, another cube's measures or an outer join that may leave it out; compute MEASURE(%1$s) in a subquery on its cube first"
            .formatted(measures.get(read.get(0))));
  }

  /**
   * The formula that {@code MEASURE(...)} or {@code SUM(measure)} stands for. Any other aggregate
   * of a measure is an error.
   */
  private static Expr formula(AggregateCall call, Cube cube, FunctionRegistry functions) {
    FormulaResolver formulas = new FormulaResolver(cube);
    formulas.checkCondition(call.filter());
    Optional<Expr> formula =
        switch (call.function()) {
          case CubeFunctions.MEASURE -> Optional.of(call.arguments().get(0));
          case "sum" -> new AdditiveMeasures(cube).formula(call.arguments().get(0), functions);
          default -> Optional.empty();
        };
    if (call.distinct() || !call.order().isEmpty() || formula.isEmpty()) {
      int measure = cube.firstMeasureIn(Plans.read(call.expressions().toList())).orElseThrow();
      throw SqlState.MISUSED_MEASURE.error(
          "The measure '%1$s' is aggregated already, so this %2$s would be wrong; write MEASURE(%1$s) and compute outside it, or aggregate a subquery that groups"
              .formatted(cube.nameOf(measure), call.function().toUpperCase(Locale.ROOT)));
    }
    return formulas.checked(formula.get());
  }
}
