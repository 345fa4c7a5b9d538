package io.cuboid.tck.sources;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.source.SourceFactory;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** A scan of a table's first column, held between planning and reading, as SQL cannot hold one. */
final class PlannedScan implements AutoCloseable {
  private final Source source;
  private final ScanHandle handle;

  PlannedScan(SourceFactory factory, String type, Map<String, String> options, String table) {
    source = factory.create(new SourceDefinition("s", type, options, Path.of(""), ZoneOffset.UTC));
    Plan scan = new Plan.Scan(source.table(table).orElseThrow(), List.of(0), Hints.NONE);
    handle = ((PushdownResult.Exact) source.offer(scan)).handle();
  }

  void read() {
    try (Splits splits = handle.open(new ScanContext(null, 1, new Cancellation()));
        Cursor cursor = splits.cursor()) {
      cursor.start(0);
      cursor.next();
    }
  }

  @Override
  public void close() {
    source.close();
  }
}
