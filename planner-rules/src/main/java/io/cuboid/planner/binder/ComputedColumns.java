package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates and window functions of one SELECT. While its clauses are bound, each is a column
 * numbered after those of FROM. Once the nodes that compute them are planned, {@link #place}
 * restates an expression over the output of those nodes.
 */
final class ComputedColumns {
  private final int fromWidth;
  private final List<Definition> definitions = new ArrayList<>();
  private final Map<Definition, Expr> reusable = new HashMap<>();
  private final Map<Integer, Expr> placed = new HashMap<>();
  private @Nullable GroupBy groups;

  sealed interface Definition {}

  record Aggregate(AggregateCall call) implements Definition {}

  record Window(WindowCall call, List<Expr> partition, List<SortKey> order) implements Definition {}

  /** The position of a row's grouping set. */
  record GroupingSet() implements Definition {}

  ComputedColumns(int fromWidth) {
    this.fromWidth = fromWidth;
  }

  /** The column of a definition. Equal ones share it, unless an operand is volatile. */
  Expr add(Definition definition, Type type, List<BoundExpr> operands) {
    Function<Definition, Expr> append =
        added -> {
          definitions.add(added);
          return new Expr.ColumnRef(fromWidth + definitions.size() - 1, type);
        };
    return operands.stream().anyMatch(BoundExpr::isVolatile)
        ? append.apply(definition)
        : reusable.computeIfAbsent(definition, append);
  }

  /** What a column reads, if it is a window function. */
  Optional<List<Expr>> windowOperands(Expr.ColumnRef column) {
    return column.index() >= fromWidth
            && definitions.get(column.index() - fromWidth) instanceof Window window
        ? Optional.of(
            Stream.of(
                    window.call.call().expressions(),
                    window.partition.stream(),
                    window.order.stream().map(SortKey::value))
                .<Expr>flatMap(part -> part)
                .toList())
        : Optional.empty();
  }

  /**
   * Aggregates the rows of FROM.
   *
   * @param aliases the names that the SELECT list gives to keys and aggregates, for EXPLAIN
   */
  Plan planAggregation(Plan input, GroupBy groupBy, Map<Expr, String> aliases) {
    groups = groupBy;
    List<Expr> keys = BoundExpr.expressions(groupBy.keys());
    List<String> names = new ArrayList<>(Plans.names(input, keys));
    for (int key = 0; key < keys.size(); key++) {
      names.set(key, aliases.getOrDefault(keys.get(key), names.get(key)));
    }
    List<AggregateCall> calls = new ArrayList<>();
    for (int index = 0; index < definitions.size(); index++) {
      if (definitions.get(index) instanceof Aggregate aggregate) {
        Type type = aggregate.call.type();
        placed.put(index, new Expr.ColumnRef(names.size(), type));
        names.add(
            aliases.getOrDefault(
                new Expr.ColumnRef(fromWidth + index, type), aggregate.call.function()));
        calls.add(aggregate.call);
      }
    }
    Plan.Aggregate finest = new Plan.Aggregate(input, keys, calls, names);
    if (groupBy.isPlain()) {
      return finest;
    }
    placed.put(
        definitions.indexOf(new GroupingSet()), new Expr.ColumnRef(names.size(), Type.INTEGER));
    return new Plan.GroupingSets(finest, groupBy.sets());
  }

  /** Adds the window functions. Those with the same partition and order share one node. */
  Plan planWindows(Plan input) {
    Map<List<?>, List<Integer>> byWindow = new LinkedHashMap<>();
    for (int index = 0; index < definitions.size(); index++) {
      if (definitions.get(index) instanceof Window window) {
        byWindow
            .computeIfAbsent(List.of(window.partition, window.order), unused -> new ArrayList<>())
            .add(index);
      }
    }
    Plan plan = input;
    for (List<Integer> members : byWindow.values()) {
      int width = Plans.width(plan);
      List<WindowCall> calls = new ArrayList<>();
      for (int index : members) {
        WindowCall call = ((Window) definitions.get(index)).call;
        placed.put(index, new Expr.ColumnRef(width + calls.size(), call.call().type()));
        calls.add(call);
      }
      Window first = (Window) definitions.get(members.get(0));
      List<String> names = calls.stream().map(call -> call.call().function()).toList();
      plan =
          Plans.mapExpressions(
              new Plan.Window(plan, first.partition, first.order, calls, names), this::place);
    }
    return plan;
  }

  /** After an aggregation, a column of FROM may stand only inside a key or an aggregate. */
  Expr place(Expr expression) {
    int key = groups == null ? -1 : BoundExpr.indexOf(expression, groups.keys());
    if (key >= 0) {
      return new Expr.ColumnRef(key, expression.type());
    }
    if (!(expression instanceof Expr.ColumnRef column)) {
      return expression.mapOperands(this::place);
    }
    if (column.index() >= fromWidth) {
      return Objects.requireNonNull(placed.get(column.index() - fromWidth));
    }
    if (groups != null) {
      throw groups.notGrouped(column);
    }
    return column;
  }
}
