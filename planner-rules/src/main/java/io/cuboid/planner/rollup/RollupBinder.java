package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.AggregateDecomposition;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.cube.CubeBinder;
import io.cuboid.planner.cube.CubeFunctions;
import io.cuboid.planner.explain.ExprPrinter;
import io.cuboid.planner.fact.DateTruncation;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.StarJoinView;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.TargetRows;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks a rollup's definition and binds it. */
public record RollupBinder(Name name, ObjectDefinition.Rollup definition, Binder binder) {
  public Rollup bind() {
    Binder.Draft draft = binder.draft(definition.grouping(), List.of());
    StarJoinView top = StarJoinView.leftOf(0, draft.plan()).orElseThrow();
    Plan.Aggregate grouping = Plans.aggregation(top.center()).orElseThrow();
    StarJoinView rows = StarJoinView.leftOf(0, grouping.input()).orElseThrow();
    if (!draft.repeatable()) {
      throw error("must group by values that are the same each time");
    }
    if (!(rows.center() instanceof Plan.Scan scan) || scan.table() instanceof Rollup) {
      throw error("must stand on a cube or a table, and group by its columns");
    }
    Cube cube = cubeOf(scan.table());
    List<Expr> keys = Plans.map(grouping.keys(), rows::rewrite);
    OptionalInt measure = cube.firstMeasureIn(Plans.read(keys));
    if (measure.isPresent()) {
      throw error("cannot group by the measure '" + cube.nameOf(measure.getAsInt()) + "'");
    }
    List<List<Integer>> sets =
        Plans.sets(top.center()).isEmpty()
            ? List.of(IntStream.range(0, keys.size()).boxed().toList())
            : Plans.sets(top.center());
    List<SummaryTable> summaries = summaries(cube, keys, sets);
    List<Integer> measures =
        IntStream.range(0, cube.width())
            .filter(
                column -> cube.isMeasureOrMetric(column) && isHeld(cube.column(column), summaries))
            .boxed()
            .toList();
    List<Expr> groupingColumns = Plans.map(top.columns(), column -> column.renumber(set -> 0));
    List<Column> columns = columns(cube, keys, measures);
    return new Rollup(name.text(), cube, columns, keys, summaries, measures, groupingColumns);
  }

  /** The {@code MEASURES} clause of a rollup on a table that is defined without one. */
  public static String defaultMeasures(List<Column> columns) {
    StringJoiner measures =
        new StringJoiner(", ", "MEASURES (", ")").add(RollupCandidate.ROW_COUNT);
    for (Column column : columns) {
      if (column.type().isNumeric()) {
        Stream.of("sum", "count", "min", "max")
            .forEach(function -> measures.add(RollupCandidate.measure(function, false, column)));
      }
    }
    return measures.toString();
  }

  /** The condition of a {@code REFRESH ... WHERE}, over the columns of the cube or table. */
  public Optional<Expr> range(TargetRows chosen, List<Expr.Literal> arguments) {
    if (chosen.condition().isEmpty()) {
      return Optional.empty();
    }
    Plan plan = binder.draft(chosen.testOn(definition.target()), arguments).plan();
    StarJoinView rows =
        StarJoinView.leftOf(0, plan)
            .filter(view -> view.center() instanceof Plan.Scan)
            .orElseThrow(
                () ->
                    error("is refreshed by a plain condition on its dimensions, with no subquery"));
    Expr range = rows.columns().get(0);
    if (!range.type().equals(Type.BOOLEAN)
        || (rows.center().firstScan().table() instanceof Cube cube
            && range.references().stream().anyMatch(cube::isMeasureOrMetric))) {
      throw error("is refreshed by a condition on its dimensions");
    }
    return Optional.of(range);
  }

  private Cube cubeOf(Table target) {
    if (target instanceof Cube cube) {
      if (!definition.measures().isEmpty()) {
        throw error("holds the measures of its cube; MEASURES is for a rollup on a table");
      }
      return cube;
    }
    return CubeBinder.ofTable(definition.target(), definition.measures(), binder);
  }

  private List<SummaryTable> summaries(Cube cube, List<Expr> keys, List<List<Integer>> sets) {
    List<SummaryTable> summaries = new ArrayList<>();
    for (Fact fact : cube.facts()) {
      Map<Integer, List<Integer>> held = new TreeMap<>();
      IntStream.range(0, sets.size())
          .filter(
              set -> sets.get(set).stream().allMatch(key -> fact.has(keys.get(key).references())))
          .forEach(set -> held.put(set, sets.get(set)));
      if (!held.isEmpty()) {
        summaries.add(summary(fact, keys, held));
      }
    }
    for (int set = 0; set < sets.size() && cube.hasAllFacts(); set++) {
      int wanted = set;
      if (summaries.stream().noneMatch(summary -> summary.sets().containsKey(wanted))) {
        throw error(
            "has a set that no fact can fill: none has all of "
                + sets.get(set).stream()
                    .map(key -> ExprPrinter.of(keys.get(key), cube.columns()))
                    .toList());
      }
    }
    return summaries;
  }

  private SummaryTable summary(Fact fact, List<Expr> keys, Map<Integer, List<Integer>> sets) {
    if (!fact.repeatable()) {
      throw error(
          "cannot hold the fact '"
              + fact.name()
              + "', which reads the clock, the session or a random value");
    }
    List<Expr> own = SummaryTable.keysUsedBy(sets.values(), Plans.map(keys, fact::rewrite));
    Set<AggregateCall> partials = new LinkedHashSet<>(List.of(AggregateCall.COUNT_ROWS));
    fact.calls()
        .forEach(call -> partials.addAll(AggregateDecomposition.parts(call, binder.functions())));
    return new SummaryTable(
        fact, sets, own, partials.stream().filter(SummaryTable::canHold).toList());
  }

  private boolean isHeld(Expr formula, List<SummaryTable> summaries) {
    return formula.walk().noneMatch(CubeFunctions::isModifier)
        && formula.references().stream()
            .allMatch(measure -> summaries.stream().anyMatch(summary -> holds(summary, measure)));
  }

  private boolean holds(SummaryTable summary, int measure) {
    Expr value = summary.fact().measures().get(measure);
    return value != null
        && !SymmetricAggregates.isPerLink(value)
        && value.references().stream()
            .allMatch(call -> summary.holds(summary.fact().calls().get(call), binder.functions()));
  }

  private List<Column> columns(Cube cube, List<Expr> keys, List<Integer> measures) {
    List<Column> ofCube = cube.columns();
    List<Column> columns = new ArrayList<>();
    keys.forEach(key -> columns.add(new Column(nameOf(key, ofCube), key.type())));
    measures.forEach(measure -> columns.add(ofCube.get(measure)));
    columns.add(new Column("grouping__id", Type.BIGINT));
    columns.add(new Column("group_id", Type.VARCHAR));
    Set<String> seen = new HashSet<>();
    for (Column column : columns) {
      if (!seen.add(Names.key(column.name()))) {
        throw error("would have two columns named '" + column.name() + "'");
      }
    }
    return columns;
  }

  private static String nameOf(Expr key, List<Column> columns) {
    if (key instanceof Expr.ColumnRef column) {
      return columns.get(column.index()).name();
    }
    return DateTruncation.of(key)
        .filter(cut -> cut.moment() instanceof Expr.ColumnRef)
        .map(cut -> nameOf(cut.moment(), columns) + "_" + cut.grain())
        .orElseGet(() -> ExprPrinter.of(key, columns));
  }

  private CuboidException error(String problem) {
    return name.error(SqlState.INVALID_STATEMENT, "The rollup '" + name.text() + "' " + problem);
  }
}
