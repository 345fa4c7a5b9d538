package io.cuboid.database.source;

import io.cuboid.columnar.Store;
import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.TableWriter;
import io.cuboid.columnar.Transaction;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * Some columns of a source's table, as a stored table in a store of its own.
 *
 * @param columns all of the source table's, as they were
 * @param fields which of those the copy holds
 */
record TableCopy(
    List<Column> columns, List<Integer> fields, Store store, StoredTable rows, long startedNanos)
    implements AutoCloseable {
  private static final String NAME = "copy";

  static TableCopy load(Plan.Scan scan, ScanContext context, Path tempDirectory) {
    long started = System.nanoTime();
    Store store = new Store(tempDirectory.resolve("cuboid-cache-" + UUID.randomUUID()));
    try {
      try (Transaction transaction = store.begin(context.cancellation())) {
        // By position, since a source's names may differ by case alone.
        List<Column> stored =
            scan.fields().stream()
                .map(field -> new Column("c" + field, scan.table().columns().get(field).type()))
                .toList();
        transaction.createTable(NAME, stored, List.of());
        copy(scan, context, transaction.append(NAME));
        transaction.commit();
      }
      StoredTable rows = store.snapshot().storedTable(NAME).orElseThrow();
      return new TableCopy(scan.table().columns(), scan.fields(), store, rows, started);
    } finally {
      // The mapping keeps the rows, and no crash can leave the files behind.
      store.delete();
    }
  }

  boolean isOf(Table table) {
    return columns.equals(table.columns());
  }

  long bytes() {
    return rows.bytes();
  }

  /** Runs a plan over the source's table on the copy. */
  Splits read(Plan plan, ScanContext context) {
    return open(
        plan.mapScans(
            scan ->
                new Plan.Scan(
                    rows, scan.fields().stream().map(fields::indexOf).toList(), scan.hints())),
        context);
  }

  /** Tries again to remove the files, which Windows keeps while they are mapped. */
  @Override
  public void close() {
    store.delete();
  }

  private static void copy(Plan.Scan scan, ScanContext context, TableWriter writer) {
    try (Splits splits = open(scan, context);
        Cursor cursor = splits.cursor()) {
      for (int split = 0; split < splits.count(); split++) {
        cursor.start(split);
        for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
          context.cancellation().check();
          writer.write(batch);
        }
      }
    }
  }

  private static Splits open(Plan plan, ScanContext context) {
    PushdownResult answer = Source.of(plan.firstScan().table()).offer(plan);
    return ((PushdownResult.Exact) answer).handle().open(context);
  }
}
