package io.cuboid.adapter.kylin;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import java.util.List;

/**
 * A scan of plain rows, which can be planned but not read: Kylin would return a cube's cells
 * instead.
 */
record UnsupportedScan(Plan.Scan scan) implements ScanHandle {
  @Override
  public List<String> describe() {
    return List.of("refused: " + reason());
  }

  @Override
  public Splits open(ScanContext context) {
    throw SqlState.NOT_SUPPORTED.error(
        "Cannot read the rows of " + scan.table().qualifiedName() + ": " + reason());
  }

  private String reason() {
    return "Kylin holds aggregates, and rows read from it would give wrong counts. "
        + (scan.hints().noPushdown()
            ? "Leave out no_pushdown"
            : "Ask for COUNT, SUM, AVG, MIN or MAX of its columns; EXPLAIN says why an aggregate was not sent");
  }
}
