package io.cuboid.adapter.elasticsearch;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Merges buckets or documents into the rows of an aggregate. When the groups outgrow memory, half
 * of them are left for another pass over the input, which the point in time keeps the same.
 */
final class GroupMerger implements RowPages {
  /** The most groups and distinct values held in memory at once. */
  private static final int MAX_ENTRIES = 500_000;

  private final String table;
  private final Supplier<RowPages> input;
  private final List<Expr.ColumnRef> columns;
  private final List<CompiledExpr> keys;
  private final List<FieldAggregate> measures;
  private final boolean clustered;
  private final Map<List<@Nullable Object>, List<BucketAccumulator>> open = new LinkedHashMap<>();
  private final Deque<HashRange> waiting = new ArrayDeque<>();
  private HashRange share = new HashRange(0, 0);
  private @Nullable RowPages pass;

  /** The keys whose hashes start with the {@code bits} bits of {@code prefix}. */
  private record HashRange(int bits, long prefix) {
    boolean has(List<@Nullable Object> key) {
      return Integer.toUnsignedLong(key.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - bits)
          == prefix;
    }

    HashRange half(int bit) {
      return new HashRange(bits + 1, prefix << 1 | bit);
    }
  }

  /**
   * If the input is {@code clustered}, with each group's rows together, only a page of groups is
   * held.
   */
  GroupMerger(
      String table,
      Supplier<RowPages> input,
      List<Expr.ColumnRef> columns,
      List<CompiledExpr> keys,
      List<FieldAggregate> measures,
      boolean clustered) {
    this.table = table;
    this.input = input;
    this.columns = columns;
    this.keys = keys;
    this.measures = measures;
    this.clustered = clustered;
    waiting.push(share);
    if (keys.isEmpty()) {
      open.put(List.of(), newGroup());
    }
  }

  @Override
  public @Nullable List<SearchRow> next() {
    if (pass == null) {
      if (waiting.isEmpty()) {
        return null;
      }
      share = waiting.pop();
      pass = input.get();
    }
    List<SearchRow> page = pass.next();
    if (page == null) {
      pass = null;
      return finish(open.size());
    }
    if (!page.isEmpty()) {
      add(page);
    }
    if (clustered) {
      List<SearchRow> finished = finish(open.size() - 1);
      open.values().forEach(group -> group.forEach(BucketAccumulator::forgetAllButLast));
      return finished;
    }
    while (entries() > MAX_ENTRIES) {
      halve();
    }
    return List.of();
  }

  private void add(List<SearchRow> page) {
    Batch batch = SearchRow.toBatch(page, columns);
    List<Vector> vectors = keys.stream().map(key -> key.evaluate(batch)).toList();
    for (int row = 0; row < page.size(); row++) {
      List<@Nullable Object> key = new ArrayList<>(vectors.size());
      for (Vector vector : vectors) {
        Object value = vector.get(row);
        key.add(value == null ? null : BucketAccumulator.canonical(value));
      }
      if (share.has(key)) {
        add(page.get(row), open.computeIfAbsent(key, unused -> newGroup()));
      }
    }
  }

  private void add(SearchRow row, List<BucketAccumulator> group) {
    for (int at = 0; at < measures.size(); at++) {
      FieldAggregate measure = measures.get(at);
      SearchRow.Metric part =
          measure.metric() && row.metrics() != null
              ? row.metrics().get(at)
              : new SearchRow.Metric(
                  measure.column() < 0 ? row : row.values()[measure.column()], row.documents());
      if (part.value() != null) {
        group.get(at).add(part.value(), part.count());
      }
    }
  }

  private List<BucketAccumulator> newGroup() {
    return measures.stream().map(measure -> new BucketAccumulator(measure.call())).toList();
  }

  private int entries() {
    return measures.stream().anyMatch(measure -> measure.call().distinct())
        ? open.size()
            + open.values().stream()
                .flatMap(List::stream)
                .mapToInt(BucketAccumulator::remembered)
                .sum()
        : open.size();
  }

  private void halve() {
    if (open.size() == 1 || share.bits() == Integer.SIZE) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A group of "
              + table
              + " has over "
              + MAX_ENTRIES
              + " distinct values; add the hint no_pushdown");
    }
    waiting.push(share.half(1));
    share = share.half(0);
    open.keySet().removeIf(key -> !share.has(key));
  }

  /** Removes the oldest groups, as rows. */
  private List<SearchRow> finish(int count) {
    List<SearchRow> rows = new ArrayList<>();
    Iterator<Map.Entry<List<@Nullable Object>, List<BucketAccumulator>>> groups =
        open.entrySet().iterator();
    while (rows.size() < count) {
      Map.Entry<List<@Nullable Object>, List<BucketAccumulator>> group = groups.next();
      List<@Nullable Object> values = new ArrayList<>(group.getKey());
      group.getValue().forEach(accumulator -> values.add(accumulator.result()));
      rows.add(new SearchRow(values.toArray()));
      groups.remove();
    }
    return rows;
  }
}
