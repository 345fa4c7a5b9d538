package io.cuboid.engine.window;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts sorted rows into chunks of whole window partitions. A chunk is a spool, so one partition may
 * be larger than memory. Its last column says whether each row starts a new partition or a new
 * group of peers.
 */
final class PartitionChunkReader {
  static final long SAME_PEERS = 0;
  static final long NEW_PEERS = 1;
  static final long NEW_PARTITION = 2;

  private final OperatorOutput.Reader sorted;
  private final List<Type> types;
  private final List<SortColumn> partition;
  private final List<SortColumn> order;
  private @Nullable Batch lastRow;
  private @Nullable Batch leftOver;
  private boolean ended;

  PartitionChunkReader(
      OperatorOutput.Reader sorted,
      List<Type> types,
      List<SortColumn> partition,
      List<SortColumn> order) {
    this.sorted = sorted;
    this.types = Stream.concat(types.stream(), Stream.of(Type.TINYINT)).toList();
    this.partition = partition;
    this.order = order;
  }

  static long[] changes(Batch page) {
    return Vectors.longs(page.column(page.columns().size() - 1));
  }

  /** The next chunk, which is empty at the end. */
  Spool next(OperatorContext context) {
    Spool chunk = context.spool(types);
    long enough = (long) OperatorContext.BATCHES_PER_SPLIT * context.batchRows();
    for (Batch batch = read(); batch != null; batch = read()) {
      context.check();
      int cut = chunk.rows() < enough ? batch.size() : firstNewPartition(batch);
      if (cut == batch.size()) {
        chunk.keep(batch);
        continue;
      }
      if (cut > 0) {
        chunk.keep(batch.slice(0, cut));
      }
      leftOver = batch.slice(cut, batch.size());
      break;
    }
    return chunk;
  }

  private static int firstNewPartition(Batch batch) {
    long[] changes = changes(batch);
    int row = 0;
    while (row < batch.size() && changes[row] != NEW_PARTITION) {
      row++;
    }
    return row;
  }

  private @Nullable Batch read() {
    Batch batch = leftOver;
    leftOver = null;
    if (batch != null || ended) {
      return batch;
    }
    batch = sorted.next();
    if (batch == null) {
      ended = true;
      return null;
    }
    long[] changes = new long[batch.size()];
    changes[0] = lastRow == null ? NEW_PARTITION : change(lastRow, 0, batch, 0);
    for (SortColumn key : partition) {
      mark(batch.column(key.column()).flatten(), NEW_PARTITION, changes);
    }
    for (SortColumn key : order) {
      mark(batch.column(key.column()).flatten(), NEW_PEERS, changes);
    }
    lastRow = batch.slice(batch.size() - 1, batch.size());
    return Batches.beside(
        batch, Batches.of(new LongVector(Type.TINYINT, changes, null, changes.length)));
  }

  /** Marks each row that has no mark yet and whose value differs from the one before. */
  private static void mark(FlatVector values, long change, long[] changes) {
    long[] nulls = values.nulls();
    if (values instanceof LongVector longs && nulls == null) {
      long[] array = longs.values();
      for (int row = 1; row < changes.length; row++) {
        changes[row] = Math.max(changes[row], array[row] == array[row - 1] ? SAME_PEERS : change);
      }
      return;
    }
    for (int row = 1; row < changes.length; row++) {
      boolean isNull = Bitmaps.get(nulls, row);
      if (changes[row] == SAME_PEERS
          && (isNull != Bitmaps.get(nulls, row - 1)
              || (!isNull && Vectors.compare(values, row - 1, values, row) != 0))) {
        changes[row] = change;
      }
    }
  }

  private long change(Batch before, int beforeRow, Batch after, int afterRow) {
    if (SortColumn.compare(partition, before, beforeRow, after, afterRow) != 0) {
      return NEW_PARTITION;
    }
    return SortColumn.compare(order, before, beforeRow, after, afterRow) != 0
        ? NEW_PEERS
        : SAME_PEERS;
  }
}
