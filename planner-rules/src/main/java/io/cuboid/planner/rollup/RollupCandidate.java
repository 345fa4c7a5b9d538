package io.cuboid.planner.rollup;

import io.cuboid.planner.algebra.AggregateDecomposition;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.ExpressionRewriter;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The smallest rollup that would have answered an aggregation. Rollup suggestions are made from
 * these.
 *
 * @param target the qualified name of the cube or table
 * @param keys the grain needed of each dimension, by name
 * @param measures for a table, the aggregates that it needs, in SQL
 */
public record RollupCandidate(String target, Map<String, Unit> keys, Set<String> measures) {
  static final String ROW_COUNT = "count(*) AS row_count";

  /** The grain of a key, from the coarsest. VALUE is the column itself. */
  public enum Unit {
    MONTH,
    DAY,
    VALUE
  }

  /**
   * Empty if no rollup could answer, or only one that groups by or aggregates computed expressions.
   */
  static Optional<RollupCandidate> of(
      Table target, AggregateRequest request, FunctionRegistry functions) {
    List<Column> columns = target.columns();
    Fact fact = request.fact();
    List<Expr> values = new ArrayList<>(request.keysAndConditions().toList());
    Set<String> measures = new TreeSet<>();
    for (AggregateCall call : request.calls()) {
      List<AggregateCall> parts = AggregateDecomposition.parts(call, functions);
      if (parts.isEmpty() || !parts.stream().allMatch(SummaryTable::canHold)) {
        return Optional.empty();
      }
      if (!(target instanceof Cube)) {
        if (!call.arguments().stream()
            .allMatch(
                value ->
                    value instanceof Expr.ColumnRef column && column.index() < columns.size())) {
          return Optional.empty();
        }
        measures.add(sql(call, columns));
      }
      call.conditions().stream()
          .filter(
              condition ->
                  fact.calls().stream().noneMatch(own -> own.conditions().contains(condition)))
          .forEach(values::add);
    }
    return keys(fact, values, functions)
        .map(
            keys -> {
              Map<String, Unit> named = new TreeMap<>();
              keys.forEach((column, unit) -> named.put(columns.get(column).name(), unit));
              return new RollupCandidate(target.qualifiedName(), named, measures);
            });
  }

  /** Whether this has each of the other's keys, at the same grain or a finer one. */
  public boolean hasKeysOf(RollupCandidate other) {
    return other.keys.entrySet().stream()
        .allMatch(
            key ->
                keys.containsKey(key.getKey())
                    && keys.get(key.getKey()).compareTo(key.getValue()) >= 0);
  }

  /** What follows {@code GROUP BY}. */
  public String grouping() {
    return keys.isEmpty()
        ? "()"
        : keys.entrySet().stream()
            .map(
                key -> {
                  String name = Quoting.name(key.getKey());
                  return key.getValue() == Unit.VALUE
                      ? name
                      : "DATE_TRUNC('%s', %s)".formatted(Names.key(key.getValue().name()), name);
                })
            .collect(Collectors.joining(", "));
  }

  /**
   * The dimensions from which {@code values} can be computed, each at the coarsest grain that will
   * do.
   */
  private static Optional<Map<Integer, Unit>> keys(
      Fact fact, List<Expr> values, FunctionRegistry functions) {
    BitSet read = Plans.read(values);
    Map<Integer, Expr> held = new TreeMap<>(fact.dimensions());
    held.values().removeIf(value -> !value.references().intersects(read));
    if (!covers(fact, held, values)) {
      return Optional.empty();
    }
    Map<Integer, Unit> keys = new TreeMap<>();
    for (int column : List.copyOf(held.keySet())) {
      // Try without the dimension, and then with it at ever finer grains.
      Expr value = Objects.requireNonNull(held.remove(column));
      for (Unit unit : units(value)) {
        if (covers(fact, held, values)) {
          break;
        }
        keys.put(column, unit);
        Expr name = new Expr.Literal(Names.key(unit.name()), Type.VARCHAR);
        held.put(
            column,
            unit == Unit.VALUE ? value : functions.bindScalar("date_trunc", List.of(name, value)));
      }
    }
    return Optional.of(keys);
  }

  private static List<Unit> units(Expr value) {
    return switch (value.type().kind()) {
      case TIMESTAMP -> List.of(Unit.values());
      case DATE -> List.of(Unit.MONTH, Unit.VALUE);
      default -> List.of(Unit.VALUE);
    };
  }

  private static boolean covers(Fact fact, Map<Integer, Expr> keys, List<Expr> values) {
    Map<Expr, Expr> held = new HashMap<>();
    keys.values().forEach(key -> held.put(key, key));
    return values.stream().allMatch(new ExpressionRewriter(fact.star().width(), 0, held)::covers);
  }

  private static String sql(AggregateCall call, List<Column> columns) {
    if (call.arguments().isEmpty()) {
      return ROW_COUNT;
    }
    Column column = columns.get(((Expr.ColumnRef) call.arguments().get(0)).index());
    return measure(call.function(), call.distinct(), column);
  }

  /** One item of a {@code MEASURES} clause, such as {@code sum("x") AS "sum_x"}. */
  static String measure(String function, boolean distinct, Column column) {
    String alias = (distinct ? "distinct" : function) + "_" + column.name();
    return "%s(%s%s) AS %s"
        .formatted(
            function,
            distinct ? "DISTINCT " : "",
            Quoting.name(column.name()),
            Quoting.name(alias));
  }
}
