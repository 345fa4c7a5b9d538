package io.cuboid.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the operators should give, worked out in the plainest way on lists of objects. */
final class Model {
  private final Evaluator evaluator;
  private final Map<Expr, CompiledExpr> compiled = new HashMap<>();

  Model(Evaluator evaluator) {
    this.evaluator = evaluator;
  }

  @SuppressWarnings("unchecked")
  static int compare(Object a, Object b) {
    if (a instanceof String text) {
      return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) b).getBytes(UTF_8));
    }
    return a instanceof Double number
        ? Double.compare(number + 0.0, (Double) b + 0.0)
        : ((Comparable<Object>) a).compareTo(b);
  }

  static int compare(SortKey key, Object a, Object b) {
    Comparator<Object> values = key.descending() ? (x, y) -> compare(y, x) : Model::compare;
    return (key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values))
        .compare(a, b);
  }

  /** A canonical value, equal for all values that are the same group key. */
  static Object key(Object value) {
    return value instanceof Double number ? (Object) (number + 0.0) : value;
  }

  Object value(Expr expression, List<Object> row) {
    if (expression instanceof Expr.ColumnRef column) {
      return row.get(column.index());
    }
    if (expression instanceof Expr.Literal literal) {
      return literal.value();
    }
    List<Vector> columns =
        new ArrayList<>(Collections.nCopies(row.size(), Vector.repeat(Type.NULL, null, 1)));
    expression
        .walk()
        .forEach(
            part -> {
              if (part instanceof Expr.ColumnRef column) {
                columns.set(
                    column.index(),
                    Vector.repeat(column.type(), row.get(column.index()), 1).flatten());
              }
            });
    return compiled
        .computeIfAbsent(expression, evaluator::compile)
        .evaluate(new Batch(columns, 1))
        .get(0);
  }

  List<Object> keys(List<Expr> expressions, List<Object> row) {
    return expressions.stream().map(expression -> key(value(expression, row))).toList();
  }

  boolean holds(Expr condition, List<Object> row) {
    return value(condition, row) instanceof Boolean truth && truth;
  }

  Comparator<List<Object>> order(List<SortKey> keys) {
    return (a, b) ->
        keys.stream()
            .mapToInt(key -> compare(key, value(key.value(), a), value(key.value(), b)))
            .filter(order -> order != 0)
            .findFirst()
            .orElse(0);
  }

  List<List<Object>> sort(List<List<Object>> rows, List<SortKey> keys) {
    return rows.stream().sorted(order(keys)).toList();
  }

  Map<List<Object>, List<List<Object>>> group(List<List<Object>> rows, List<Expr> keys) {
    Map<List<Object>, List<List<Object>>> groups = new LinkedHashMap<>();
    if (keys.isEmpty()) {
      groups.put(List.of(), new ArrayList<>());
    }
    rows.forEach(
        row -> groups.computeIfAbsent(keys(keys, row), unused -> new ArrayList<>()).add(row));
    return groups;
  }

  /** The groups by some of an aggregate's keys, with NULL for the others. */
  List<List<Object>> aggregate(List<List<Object>> rows, Plan.Aggregate plan, List<Integer> set) {
    List<List<Object>> result = new ArrayList<>();
    group(rows, set.stream().map(plan.keys()::get).toList())
        .forEach(
            (key, members) -> {
              List<Object> row = new ArrayList<>();
              for (int index = 0; index < plan.keys().size(); index++) {
                row.add(set.contains(index) ? key.get(set.indexOf(index)) : null);
              }
              plan.calls().forEach(call -> row.add(aggregate(call, members)));
              result.add(row);
            });
    return result;
  }

  Object aggregate(AggregateCall call, List<List<Object>> rows) {
    Stream<List<Object>> arguments =
        sort(rows, call.order()).stream()
            .filter(row -> holds(call.filter(), row))
            .map(row -> keys(call.arguments(), row));
    if (!Set.of("first", "last").contains(call.function())) {
      arguments = arguments.filter(row -> row.stream().allMatch(Objects::nonNull));
    }
    List<List<Object>> seen = (call.distinct() ? arguments.distinct() : arguments).toList();
    if (call.function().equals("count")) {
      return (long) seen.size();
    }
    if (seen.isEmpty()) {
      return null;
    }
    List<Object> values = seen.stream().map(row -> row.get(0)).toList();
    return switch (call.function()) {
      case "sum", "java_sum" ->
          call.type().isInteger()
              ? (Object) ((BigDecimal) sum(values)).longValueExact()
              : sum(values);
      case "avg" -> sum(values).doubleValue() / values.size();
      case "min" -> Collections.min(values, Model::compare);
      case "max" -> Collections.max(values, Model::compare);
      case "first", "any_value" -> values.get(0);
      case "last" -> values.get(values.size() - 1);
      case "arg_max" -> Collections.max(seen, (a, b) -> compare(a.get(1), b.get(1))).get(0);
      case "bit_xor" -> values.stream().mapToLong(Long.class::cast).reduce(0, (a, b) -> a ^ b);
      case "string_agg" -> values.stream().map(String.class::cast).collect(Collectors.joining(","));
      case "mode" ->
          Collections.max(
              values, Comparator.comparingInt(value -> Collections.frequency(values, value)));
      case "var_pop" -> {
        double mean = sum(values).doubleValue() / values.size();
        yield values.stream().mapToDouble(value -> Math.pow((Double) value - mean, 2)).sum()
            / values.size();
      }
      case "median" ->
          ((Double) ranked(values, (values.size() - 1) / 2)
                  + (Double) ranked(values, values.size() / 2))
              / 2;
      case "quantile_disc" -> ranked(values, (values.size() + 3) / 4 - 1);
      default -> throw new AssertionError(call.function());
    };
  }

  private static Object ranked(List<Object> values, int rank) {
    return values.stream().sorted(Model::compare).toList().get(rank);
  }

  private static Number sum(List<Object> values) {
    return values.get(0) instanceof Double
        ? (Number) values.stream().mapToDouble(Double.class::cast).sum()
        : values.stream()
            .map(value -> new BigDecimal(value.toString()))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  List<List<Object>> join(List<List<Object>> left, List<List<Object>> right, Plan.Join plan) {
    Plan.Join.Kind kind = plan.kind();
    List<List<Object>> result = new ArrayList<>();
    Set<List<Object>> matchedRight = new HashSet<>();
    for (List<Object> row : left) {
      List<List<Object>> matches =
          right.stream().filter(other -> matches(row, other, plan)).toList();
      matchedRight.addAll(matches);
      if (kind.showsRight()) {
        matches.forEach(other -> result.add(concat(row, other)));
      } else if (matches.isEmpty() == (kind == Plan.Join.Kind.ANTI)) {
        result.add(row);
      }
      if (kind.padsRight() && matches.isEmpty()) {
        result.add(concat(row, Collections.nCopies(plan.right().columns().size(), null)));
      }
    }
    for (List<Object> other : right) {
      if (kind.padsLeft() && !matchedRight.contains(other)) {
        result.add(concat(Collections.nCopies(plan.left().columns().size(), null), other));
      }
    }
    return result;
  }

  private boolean matches(List<Object> left, List<Object> right, Plan.Join plan) {
    for (Plan.Join.Key key : plan.keys()) {
      Object value = key(value(key.left(), left));
      if (!Objects.equals(value, key(value(key.right(), right)))
          || (value == null && !key.nullsMatch())) {
        return false;
      }
    }
    return holds(plan.condition(), concat(left, right));
  }

  static List<Object> concat(List<Object> left, List<Object> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }
}
