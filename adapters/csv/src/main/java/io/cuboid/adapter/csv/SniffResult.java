package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.value.ColumnEvidence;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.MistypedColumn;
import java.util.List;
import java.util.Map;

/**
 * What sniffing a whole file found: its layout, its column types and where it can be split. It is
 * valid for as long as the file keeps its version.
 *
 * @param mistypings by column, of those that are text but should not be
 */
record SniffResult(
    CsvFile file,
    CsvFile.Version stamp,
    CsvLayout layout,
    List<ColumnEvidence> columns,
    Map<Integer, MistypedColumn> mistypings,
    List<Part> parts) {

  /** Whole records, from byte {@code start}, on line {@code firstLine}, up to byte {@code end}. */
  record Part(long start, long end, long firstLine, long rows) {}

  long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  void checkUnchanged() {
    if (!file.stamp().equals(stamp)) {
      throw changed();
    }
  }

  RuntimeException changed() {
    return SqlState.IO_ERROR.error(
        file.name() + " changed while it was being read; run the statement again");
  }
}
