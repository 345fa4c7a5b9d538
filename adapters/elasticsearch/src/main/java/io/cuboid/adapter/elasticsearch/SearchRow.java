package io.cuboid.adapter.elasticsearch;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A document, a bucket of them or a finished group.
 *
 * @param values by column; for a bucket, only its keys
 * @param documents how many it stands for
 * @param metrics what the server computed for a bucket, by measure; null for any other row
 */
record SearchRow(@Nullable Object[] values, long documents, @Nullable List<Metric> metrics) {
  /** A sum, least or greatest of {@code count} values; null when there are none. */
  record Metric(@Nullable Object value, long count) {}

  SearchRow(@Nullable Object[] values) {
    this(values, 1, null);
  }

  static Batch toBatch(List<SearchRow> rows, List<Expr.ColumnRef> columns) {
    BatchBuilder batch = new BatchBuilder(columns.stream().map(Expr::type).toList(), rows.size());
    for (SearchRow row : rows) {
      for (int index = 0; index < columns.size(); index++) {
        batch.column(index).append(row.values[columns.get(index).index()]);
      }
      batch.endRow();
    }
    return batch.build();
  }

  /** Each of a row's columns, in order. */
  static List<Expr.ColumnRef> allOf(List<Type> types) {
    return IntStream.range(0, types.size())
        .mapToObj(index -> new Expr.ColumnRef(index, types.get(index)))
        .toList();
  }
}
