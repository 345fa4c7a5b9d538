package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.AggregateDecomposition;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.cube.DoubleCountingCheck;
import io.cuboid.planner.cube.DrillAcrossJoin;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Expands a rollup that a query names in FROM: each stored group once, even if it is stale. Under a
 * row policy the groups are computed from the facts, since stored totals include hidden rows.
 */
public record RollupScanExpander(
    RollupCatalog rollups, FunctionRegistry functions, Function<Cube, FactReader> facts) {
  public Plan apply(Plan plan) {
    return plan.mapScans(scan -> scan.table() instanceof Rollup rollup ? rows(rollup, scan) : scan);
  }

  private Plan rows(Rollup rollup, Plan.Scan scan) {
    rollup.requireAllFacts();
    DoubleCountingCheck fanOuts =
        new DoubleCountingCheck(rollup.cube(), facts.apply(rollup.cube()), scan.hints());
    IntStream.range(0, rollup.measures().size())
        .filter(measure -> scan.fields().contains(rollup.keys().size() + measure))
        .map(rollup.measures()::get)
        .forEach(fanOuts::check);
    int keys = 1 + rollup.keys().size();
    DrillAcrossJoin drillAcross = new DrillAcrossJoin(functions, false);
    List<Integer> starts = new ArrayList<>();
    for (SummaryTable summary : rollup.summaries()) {
      Plan part =
          rollup.cube().policy().isPresent() || summary.fact().readsUnderPolicy()
              ? computed(summary, facts.apply(rollup.cube()), scan.hints())
              : merged(summary, new Plan.Scan(rollups.rows(rollup, summary), scan.hints()));
      starts.add(keys + drillAcross.add(part, Plans.columns(part).subList(0, keys)));
    }
    Expr set = drillAcross.groups().get(0);
    Map<Integer, Expr> measures = new HashMap<>();
    for (int index = 0; index < starts.size(); index++) {
      SummaryTable summary = rollup.summaries().get(index);
      List<Expr> calls = callValues(summary, starts.get(index));
      Expr inSummary = Plans.isAmong(set, summary.sets().keySet());
      for (Map.Entry<Integer, Expr> measure : summary.fact().measures().entrySet()) {
        Expr value =
            SymmetricAggregates.substitute(measure.getValue(), (call, per) -> calls.get(call));
        measures.put(measure.getKey(), Plans.onlyIf(inSummary, value));
      }
    }
    List<Expr> columns = new ArrayList<>(drillAcross.groups().subList(1, keys));
    for (int column : rollup.measures()) {
      Expr formula = rollup.cube().column(column);
      columns.add(formula.substitute(measure -> Objects.requireNonNull(measures.get(measure))));
    }
    rollup.groupingColumns().forEach(column -> columns.add(column.substitute(number -> set)));
    return new Plan.Project(
        Plans.filter(drillAcross.rows(), shown(rollup, set)),
        scan.fields().stream().map(columns::get).toList(),
        Plans.names(scan));
  }

  /**
   * The grouping set's index, the keys, then the value of each of the fact's calls that the summary
   * holds.
   */
  private Plan merged(SummaryTable summary, Plan stored) {
    return AggregateDecomposition.of(
            held(summary), functions, part -> Optional.of(summary.merging(part, functions)))
        .orElseThrow()
        .apply(stored, Plans.concat(List.of(SummaryTable.SET), summary.keyColumns()), List.of());
  }

  /** The columns of {@link #merged}, computed from the fact. */
  private Plan computed(SummaryTable summary, FactReader reader, Hints hints) {
    Fact fact = summary.fact();
    Plan groups =
        reader.answer(
            AggregateRequest.of(fact, summary.keys(), held(summary), hints)
                .groupedBy(summary.keys(), List.copyOf(summary.sets().values())));
    List<Expr> columns = new ArrayList<>(Plans.columns(groups));
    Expr position = columns.remove(columns.size() - 1);
    columns.add(0, Plans.lookUp(position, List.copyOf(summary.sets().keySet()), functions));
    return Plans.project(groups, columns);
  }

  /** Leaves out the sets that group by a hidden column. */
  private static List<Expr> shown(Rollup rollup, Expr set) {
    Set<Integer> hidden = new TreeSet<>();
    for (SummaryTable summary : rollup.summaries()) {
      for (int number : summary.sets().keySet()) {
        List<Expr> keys = summary.keysOf(number).stream().map(rollup.keys()::get).toList();
        if (Plans.read(keys).intersects(rollup.cube().hidden())) {
          hidden.add(number);
        }
      }
    }
    return hidden.isEmpty() ? List.of() : List.of(new Expr.Not(Plans.isAmong(set, hidden)));
  }

  private List<AggregateCall> held(SummaryTable summary) {
    return summary.fact().calls().stream().filter(call -> summary.holds(call, functions)).toList();
  }

  private List<Expr> callValues(SummaryTable summary, int start) {
    List<AggregateCall> held = held(summary);
    List<Expr> values = new ArrayList<>();
    for (AggregateCall call : summary.fact().calls()) {
      if (held.contains(call)) {
        Expr column = new Expr.ColumnRef(start + held.indexOf(call), call.type());
        values.add(AggregateDecomposition.orEmptyGroupValue(call, column, functions));
      } else {
        values.add(new Expr.Literal(null, call.type()));
      }
    }
    return values;
  }
}
