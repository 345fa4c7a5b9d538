package io.cuboid.columnar;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** Writes and reads tables of one column. */
final class Tables {
  private Tables() {}

  static void create(Store store, String name, Type type, List<?> values) {
    try (Transaction transaction = store.begin(new Cancellation())) {
      transaction.createTable(name, List.of(new Column("x", type)), List.of());
      write(transaction.append(name), type, values);
      transaction.commit();
    }
  }

  static void write(TableWriter writer, Type type, List<?> values) {
    BatchBuilder batch = new BatchBuilder(List.of(type), 0);
    for (Object value : values) {
      batch.column(0).append(value);
      batch.endRow();
      if (batch.size() == 4096) {
        writer.write(batch.build());
        batch.clear();
      }
    }
    writer.write(batch.build());
  }

  static Splits open(Snapshot snapshot, String name, boolean external) {
    Table table = snapshot.table(name).orElseThrow();
    Plan scan =
        new Plan.Scan(table, List.of(0), new Hints(external, OptionalInt.empty(), false, false));
    ScanContext context =
        new ScanContext(
            expression -> {
              throw new AssertionError("A plain scan evaluates nothing");
            },
            1000,
            new Cancellation());
    return ((PushdownResult.Exact) snapshot.offer(scan)).handle().open(context);
  }

  static List<Object> read(Snapshot snapshot, String name, boolean external) {
    List<Object> values = new ArrayList<>();
    try (Splits splits = open(snapshot, name, external);
        Cursor cursor = splits.cursor()) {
      for (int split = 0; split < splits.count(); split++) {
        cursor.start(split);
        for (Batch batch; (batch = cursor.next()) != null; ) {
          for (int row = 0; row < batch.size(); row++) {
            values.add(batch.column(0).get(row));
          }
        }
      }
    }
    return values;
  }
}
