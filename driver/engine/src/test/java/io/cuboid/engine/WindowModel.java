package io.cuboid.engine;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What a window should give, with each row's frame found by testing every other row. */
record WindowModel(Model model, Plan.Window plan) {
  List<List<Object>> compute(List<List<Object>> rows) {
    List<List<Object>> result = new ArrayList<>();
    for (List<List<Object>> members : model.group(rows, plan.partition()).values()) {
      List<List<Object>> partition = model.sort(members, plan.order());
      for (int index = 0; index < partition.size(); index++) {
        int row = index;
        result.add(
            Model.concat(
                partition.get(row),
                plan.calls().stream().map(call -> compute(call, partition, row)).toList()));
      }
    }
    return result;
  }

  private Object compute(WindowCall window, List<List<Object>> partition, int row) {
    Comparator<List<Object>> order = model.order(plan.order());
    List<Object> current = partition.get(row);
    int size = partition.size();
    List<List<Object>> before =
        partition.stream().filter(other -> order.compare(other, current) < 0).toList();
    List<List<Object>> frame =
        IntStream.range(0, size)
            .filter(
                other ->
                    side(window, window.start(), partition, row, other) >= 0
                        && side(window, window.end(), partition, row, other) <= 0)
            .mapToObj(partition::get)
            .toList();
    AggregateCall call = window.call();
    return switch (call.function()) {
      case "row_number" -> row + 1L;
      case "rank" -> before.size() + 1L;
      case "dense_rank" ->
          before.stream()
                  .map(
                      other ->
                          model.keys(plan.order().stream().map(SortKey::value).toList(), other))
                  .distinct()
                  .count()
              + 1;
      case "percent_rank" -> size == 1 ? 0.0 : before.size() / (size - 1.0);
      case "cume_dist" ->
          partition.stream().filter(other -> order.compare(other, current) <= 0).count()
              / (double) size;
      case "ntile" ->
          LongStream.range(0, size)
              .map(dealt -> dealt % number(call, 0) + 1)
              .sorted()
              .toArray()[row];
      case "lag" -> nth(window, reversed(partition.subList(0, row)), number(call, 1));
      case "lead" -> nth(window, partition.subList(row + 1, size), number(call, 1));
      case "first_value" -> nth(window, frame, 1);
      case "last_value" -> nth(window, reversed(frame), 1);
      case "nth_value" -> nth(window, frame, number(call, 1));
      default -> model.aggregate(call, frame);
    };
  }

  /** Whether another row lies before an edge, on it or after it. */
  private int side(
      WindowCall window, WindowCall.Edge edge, List<List<Object>> partition, int row, int other) {
    if (edge.unbounded()) {
      return 0;
    }
    Object value = edge.value() == null ? null : model.value(edge.value(), partition.get(row));
    if (window.unit() == WindowCall.Unit.ROWS) {
      return Long.compare(other, row + (value == null ? 0 : (Long) value));
    }
    if (edge.value() == null) {
      return model.order(plan.order()).compare(partition.get(other), partition.get(row));
    }
    SortKey key = plan.order().get(0);
    return Model.compare(key, model.value(key.value(), partition.get(other)), value);
  }

  private Object nth(WindowCall window, List<List<Object>> rows, long n) {
    List<Object> values =
        rows.stream()
            .map(row -> model.value(window.call().arguments().get(0), row))
            .filter(value -> value != null || !window.ignoreNulls())
            .toList();
    return n <= values.size() ? values.get((int) n - 1) : null;
  }

  private long number(AggregateCall call, int argument) {
    return (Long) model.value(call.arguments().get(argument), List.of());
  }

  private static List<List<Object>> reversed(List<List<Object>> rows) {
    List<List<Object>> copy = new ArrayList<>(rows);
    Collections.reverse(copy);
    return copy;
  }
}
