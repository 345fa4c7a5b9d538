package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Follows measures from a cube up to where they are used, and refuses each use that would give a
 * wrong number.
 */
final class MeasureValidator {
  private static final Set<String> ADDING = Set.of("sum", "avg");

  private MeasureValidator() {}

  /**
   * The input columns of a node that hold measures, each with the name of a measure for messages.
   */
  static Map<Integer, String> measuresBelow(Plan node) {
    return tracedInputs(node, Trace.MEASURES);
  }

  /** Which columns to follow. */
  private enum Trace {
    /**
     * Measures that can still be re-aggregated. A limit or an aggregation makes plain numbers of
     * them.
     */
    MEASURES,
    /** Non-additive measures, even after LIMIT or DISTINCT has made plain numbers of them. */
    NOT_ADDITIVE
  }

  private static Map<Integer, String> tracedColumns(Plan plan, Trace trace) {
    Map<Integer, String> found = new HashMap<>();
    Optional<Plan.Aggregate> aggregate = Plans.aggregation(plan);
    if (plan instanceof Plan.Scan scan && scan.table() instanceof Cube cube) {
      for (int at = 0; at < scan.fields().size(); at++) {
        int field = scan.fields().get(at);
        if (cube.isMeasureOrMetric(field)
            && (trace == Trace.MEASURES
                || !new AdditiveMeasures(cube).addsUp(cube.column(field)))) {
          found.put(at, cube.nameOf(field));
        }
      }
    } else if (plan instanceof Plan.Project
        || (aggregate.isPresent() && trace == Trace.NOT_ADDITIVE)) {
      Map<Integer, String> tracedInputs = tracedInputs(plan, trace);
      List<Expr> values =
          aggregate.map(Plan.Aggregate::keys).orElseGet(() -> Plans.expressions(plan));
      IntStream.range(0, values.size())
          .forEach(
              at ->
                  first(tracedInputs, Stream.of(values.get(at)))
                      .ifPresent(name -> found.put(at, name)));
    } else if (aggregate.isEmpty() && !(plan instanceof Plan.Limit && trace == Trace.MEASURES)) {
      found.putAll(tracedInputs(plan, trace));
      found.keySet().removeIf(column -> column >= Plans.width(plan));
    }
    return found;
  }

  private static Map<Integer, String> tracedInputs(Plan node, Trace trace) {
    Map<Integer, String> found = new HashMap<>();
    int offset = 0;
    for (Plan input : node.inputs()) {
      int start = offset;
      tracedColumns(input, trace).forEach((column, name) -> found.put(start + column, name));
      offset += node instanceof Plan.Join ? Plans.width(input) : 0;
    }
    return found;
  }

  static Optional<String> first(Map<Integer, String> measures, Stream<Expr> values) {
    return Plans.read(values.toList()).stream()
        .boxed()
        .flatMap(column -> Stream.ofNullable(measures.get(column)))
        .findFirst();
  }

  /** Checks a node's own expressions. */
  static void refuse(Plan node) {
    Map<Integer, String> measures = measuresBelow(node);
    if (node instanceof Plan.Filter || node instanceof Plan.Join) {
      refuse(
          measures,
          Plans.expressions(node).stream(),
          "The measure '%1$s' cannot stand in WHERE or ON; group the query, and write HAVING MEASURE(%1$s) ...");
    } else if (node instanceof Plan.Window window) {
      refuse(
          measures,
          window.calls().stream().flatMap(call -> call.call().arguments().stream()),
          "A window function cannot take the measure '%1$s'; group the query, and give it MEASURE(%1$s)");
    }
    Plan.Aggregate aggregate = Plans.aggregation(node).orElse(null);
    if (aggregate != null && !aggregate.calls().isEmpty()) {
      refuse(
          measures,
          aggregate.keys().stream(),
          "A query cannot group by the measure '%1$s'; compute MEASURE(%1$s) in a subquery, and group by that");
    }
    List<Expr> added =
        calls(node)
            .filter(call -> ADDING.contains(call.function()))
            .flatMap(call -> call.arguments().stream())
            .filter(value -> first(measures, Stream.of(value)).isEmpty())
            .toList();
    if (!added.isEmpty()) {
      refuse(
          tracedInputs(node, Trace.NOT_ADDITIVE),
          added.stream(),
          "The measure '%1$s' does not add up, and a subquery with LIMIT or DISTINCT has made plain numbers of it; write MEASURE(%1$s) on the cube itself");
    }
  }

  private static Stream<AggregateCall> calls(Plan node) {
    return node instanceof Plan.Window window
        ? window.calls().stream().map(WindowCall::call)
        : Plans.aggregation(node).stream().flatMap(aggregate -> aggregate.calls().stream());
  }

  /** The error for a modifier that stands where it has no meaning. */
  static CuboidException misplaced(Expr modifier) {
    String spelling = CubeFunctions.spelling(modifier);
    return SqlState.MISUSED_MEASURE.error(
        spelling
            + (spelling.equals("PER")
                ? " stands only after an aggregate in a fact's MEASURES"
                : " stands only in a cube's METRICS, inside MEASURE(...) or, for FILTER, after an aggregate"));
  }

  private static void refuse(Map<Integer, String> measures, Stream<Expr> values, String message) {
    Optional<String> measure = first(measures, values);
    if (measure.isPresent()) {
      throw SqlState.MISUSED_MEASURE.error(message.replace("%1$s", measure.get()));
    }
  }

  /**
   * Refuses MEASURE and its modifiers in a plan that reads no cube, or whose cubes are expanded.
   */
  static void refuseOutsideCubes(Plan plan) {
    for (Plan node : plan.walk().toList()) {
      if (calls(node).anyMatch(call -> call.function().equals(CubeFunctions.MEASURE))) {
        throw SqlState.MISUSED_MEASURE.error(
            "MEASURE takes a measure or a metric of a cube. A table, and a subquery that groups or limits, give plain numbers: write SUM or another aggregate");
      }
      Optional<Expr> modifier =
          Plans.expressions(node).stream()
              .flatMap(value -> Plans.nodes(value).stream())
              .filter(CubeFunctions::isModifier)
              .findFirst();
      if (modifier.isPresent()) {
        throw misplaced(modifier.get());
      }
    }
  }
}
