package io.cuboid.columnar;

import io.cuboid.columnar.scan.RowIds;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.vector.LongVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A table while a transaction changes it. */
final class PendingTable {
  private final StoreFolder folder;
  private final OpenSegments files;

  /** Its segments stay those of the transaction's base, to which row ids refer. */
  private TableEntry entry;

  private final Map<SegmentEntry, RoaringBitmap> deletions = new HashMap<>();
  private final Map<SegmentEntry, TableWriter> rewrites = new HashMap<>();
  private @Nullable TableWriter appender;

  PendingTable(StoreFolder folder, OpenSegments files, TableEntry entry) {
    this.folder = folder;
    this.files = files;
    this.entry = entry;
  }

  TableEntry entry() {
    return entry;
  }

  void alter(UnaryOperator<TableEntry> change) {
    entry = change.apply(entry);
  }

  TableWriter appender() {
    if (appender == null) {
      appender = new TableWriter(folder, entry);
    }
    return appender;
  }

  void delete(LongVector ids) {
    int segment = -1;
    RoaringBitmap positions = new RoaringBitmap();
    for (int row = 0; row < ids.size(); row++) {
      long id = ids.values()[row];
      if (RowIds.segment(id) != segment) {
        segment = RowIds.segment(id);
        positions =
            deletions.computeIfAbsent(
                entry.segments().get(segment), stored -> files.get(stored).deleted().clone());
      }
      positions.add(RowIds.position(id));
    }
  }

  TableWriter rewrite(List<SegmentEntry> run) {
    TableWriter writer = new TableWriter(folder, entry);
    run.forEach(segment -> rewrites.put(segment, writer));
    return writer;
  }

  /** The table with all changes, whose files are now durable. */
  TableEntry finish() throws IOException {
    List<SegmentEntry> segments = new ArrayList<>();
    TableWriter lastRewrite = null;
    for (SegmentEntry segment : entry.segments()) {
      TableWriter rewrite = rewrites.get(segment);
      RoaringBitmap deleted = deletions.get(segment);
      if (rewrite != null) {
        segments.addAll(rewrite == lastRewrite ? List.of() : rewrite.finish());
        lastRewrite = rewrite;
      } else if (deleted == null) {
        segments.add(segment);
      } else if (deleted.getLongCardinality() < segment.rows()) {
        segments.add(withDeleted(segment, deleted));
      }
    }
    if (appender != null) {
      segments.addAll(appender.finish());
    }
    return entry.withSegments(segments);
  }

  void abandon() {
    rewrites.values().forEach(TableWriter::abandon);
    if (appender != null) {
      appender.abandon();
    }
  }

  static ByteBuffer encode(RoaringBitmap positions) {
    ByteBuffer bytes = ByteBuffer.allocate(positions.serializedSizeInBytes());
    positions.serialize(bytes);
    return bytes.flip();
  }

  private SegmentEntry withDeleted(SegmentEntry segment, RoaringBitmap positions)
      throws IOException {
    positions.runOptimize();
    ByteBuffer bytes = encode(positions);
    SegmentEntry.Deleted deleted =
        new SegmentEntry.Deleted(
            StoreFolder.newDeletedName(),
            positions.getLongCardinality(),
            StoreFormat.checksum(bytes));
    folder.write(deleted.file(), bytes);
    return new SegmentEntry(segment.file(), segment.rows(), segment.bytes(), deleted);
  }
}
