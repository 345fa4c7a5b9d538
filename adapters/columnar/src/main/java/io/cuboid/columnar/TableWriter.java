package io.cuboid.columnar;

import io.cuboid.columnar.segment.SegmentWriter;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Appends rows to a table as new segments, holding one row group in memory. */
public final class TableWriter {
  private static final int ROW_GROUP_ROWS = 1 << 17;

  /**
   * The bytes at which a row group is written out. Its arrays may have grown to twice this, outside
   * the engine's budget.
   */
  private static final long ROW_GROUP_BYTES =
      Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

  private final StoreFolder folder;
  private final TableEntry table;
  private final List<Type> types;
  private final List<SegmentEntry> segments = new ArrayList<>();
  private BatchBuilder pending;
  private @Nullable SegmentWriter segment;
  private String file = "";
  private long rowsWritten;

  TableWriter(StoreFolder folder, TableEntry table) {
    this.folder = folder;
    this.table = table;
    types = table.columns().stream().map(column -> column.toColumn().type()).toList();

    pending = new BatchBuilder(types, 0);
  }

  /** Appends a batch of exactly the table's types. */
  public void write(Batch batch) {
    check(batch);
    if (pending.size() + batch.size() > ROW_GROUP_ROWS || pending.usedBytes() > ROW_GROUP_BYTES) {
      flush(false);
    }
    pending.appendAll(batch);
    rowsWritten += batch.size();
  }

  /** Writes out the rows so far and frees their memory. Further rows start a new segment. */
  public void endSegment() {
    flush(true);
    pending = new BatchBuilder(types, 0);
  }

  /** The segments written, which are now durable. */
  List<SegmentEntry> finish() {
    endSegment();
    return List.copyOf(segments);
  }

  void abandon() {
    try {
      closeSegment();
    } catch (IOException e) {
      // No root will ever name the file.
    }
  }

  private void check(Batch batch) {
    if (!batch.columns().stream().map(Vector::type).toList().equals(types)) {
      throw new IllegalArgumentException("The batch lacks the types " + types);
    }
    for (int field = 0; field < types.size(); field++) {
      TableEntry.ColumnEntry column = table.columns().get(field);
      Vector values = batch.column(field);
      for (int row = 0; !column.nullable() && row < batch.size(); row++) {
        if (values.isNull(row)) {
          throw SqlState.NULL_NOT_ALLOWED.error(
              "Row "
                  + (rowsWritten + row + 1)
                  + " has NULL for column '"
                  + column.name()
                  + "' of table '"
                  + table.name()
                  + "', which is NOT NULL");
        }
      }
    }
  }

  private void flush(boolean last) {
    try {
      if (pending.size() > 0) {
        Batch group = inSlots(pending.build());
        if (segment == null) {
          file = StoreFolder.newSegmentName();
          segment =
              new SegmentWriter(
                  folder.createSegment(file), group.columns().stream().map(Vector::type).toList());
        }
        segment.writeRowGroup(group);
        pending.clear();
      }
      if (segment != null && (last || segment.isFull())) {
        segments.add(new SegmentEntry(file, segment.rows(), segment.finish(), null));
        closeSegment();
      }
    } catch (IOException e) {
      throw StoreFormat.failure("write", folder.path().resolve(file), e);
    }
  }

  /** Puts each column in its slot, and NULLs in those of dropped columns. */
  private Batch inSlots(Batch rows) {
    Vector[] slots = new Vector[table.slots()];
    Arrays.fill(slots, Vector.repeat(Type.NULL, null, rows.size()));
    for (int field = 0; field < types.size(); field++) {
      slots[table.columns().get(field).slot()] = rows.column(field);
    }
    return new Batch(List.of(slots), rows.size());
  }

  private void closeSegment() throws IOException {
    SegmentWriter open = segment;
    segment = null;
    if (open != null) {
      open.close();
    }
  }
}
