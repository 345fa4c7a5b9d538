package io.cuboid.engine.aggregate;

import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.hash.KeyHasher;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * One worker's way into a {@link ShardedGroupTable}. It copies each row once, to a page of its own
 * for the row's shard, and hands over the pages that are full.
 */
final class ShardWriter {
  private static final int MOST_PAGE_BYTES = 32 << 10;
  private static final int LEAST_PAGE_BYTES = 4 << 10;

  private static final int SHARD_SHIFT = Long.SIZE - ShardedGroupTable.SHARD_BITS;

  private final OperatorContext context;
  private final GroupLayout layout;
  private final ShardedGroupTable shards;
  private final MemoryReservation memory;

  /** Its seed is fixed, so that the order of the results is the same in each run. */
  private final KeyHasher shardHasher = new KeyHasher(0);

  private final KeyHasher tableHasher;
  private final int pageBytes;

  /** One for each shard, all for the same kind of input; none before the first rows. */
  private RowPage[] pages = {};

  private int pageRows;
  private boolean hasText;

  // The current batch. All but the first are in the order of the shards.
  private long[] hashes = {};
  private int[] order = {};
  private int[] tableHashes = {};
  private final int[] ends = new int[ShardedGroupTable.SHARDS];

  ShardWriter(OperatorContext context, GroupLayout layout, ShardedGroupTable shards) {
    this.context = context;
    this.layout = layout;
    this.shards = shards;
    tableHasher = shards.newHasher();
    memory = context.reserve();
    int bytes = MOST_PAGE_BYTES;
    long most = context.memoryLimit() / 8 / context.threads() / ShardedGroupTable.SHARDS;
    while (bytes > LEAST_PAGE_BYTES
        && (bytes > most || !memory.tryResize((long) bytes * ShardedGroupTable.SHARDS))) {
      bytes /= 2;
    }
    pageBytes = bytes;
  }

  void add(Batch rows, GroupInput input) {
    if (pages.length == 0 || !pages[0].input().equals(input)) {
      flush();
      startPages(rows.columns().stream().map(Vector::type).toList(), input);
    }
    sortByShard(layout.keys(rows));
    FlatVector[] values = new FlatVector[rows.columns().size()];
    int[][] positions = new int[values.length][];
    for (int column = 0; column < values.length; column++) {
      values[column] = Vectors.values(rows.column(column));
      positions[column] =
          rows.column(column) instanceof DictionaryVector coded
              ? coded.select(order, rows.size()).codes()
              : order;
    }
    for (int shard = 0, from = 0; shard < pages.length; shard++) {
      while (from < ends[shard]) {
        RowPage page = pages[shard];
        int to = Math.min(ends[shard], from + pageRows - page.size());
        page.append(values, positions, tableHashes, from, to);
        from = to;
        if (page.size() == pageRows || (hasText && page.usedBytes() >= pageBytes)) {
          pages[shard] = shards.exchange(shard, page);
        }
      }
    }
  }

  /** Hands over the rows that it still has, and gives back its memory. */
  void close() {
    flush();
    memory.close();
  }

  private void flush() {
    for (int shard = 0; shard < pages.length; shard++) {
      if (pages[shard].size() > 0) {
        shards.add(shard, pages[shard]);
      }
    }
    pages = new RowPage[0];
  }

  private void startPages(List<Type> types, GroupInput input) {
    long rowBytes = Batch.fixedBytes(types) + Integer.BYTES;
    pageRows = (int) Math.max(1, Math.min(context.batchRows(), pageBytes / rowBytes));
    hasText = types.stream().anyMatch(type -> type.layout() == Layout.BYTES);
    pages = new RowPage[ShardedGroupTable.SHARDS];
    Arrays.setAll(pages, shard -> new RowPage(input, types, 0));
  }

  private void sortByShard(Batch keys) {
    int rows = keys.size();
    if (hashes.length < rows) {
      hashes = new long[rows];
      order = new int[rows];
      tableHashes = new int[rows];
    }
    shardHasher.hash(keys, hashes);
    Arrays.fill(ends, 0);
    for (int row = 0; row < rows; row++) {
      ends[(int) (hashes[row] >>> SHARD_SHIFT)]++;
    }
    for (int shard = 0, start = 0; shard < ends.length; shard++) {
      int count = ends[shard];
      ends[shard] = start;
      start += count;
    }
    for (int row = 0; row < rows; row++) {
      order[ends[(int) (hashes[row] >>> SHARD_SHIFT)]++] = row;
    }
    tableHasher.hash(keys, hashes);
    for (int i = 0; i < rows; i++) {
      tableHashes[i] = (int) (hashes[order[i]] >>> Integer.SIZE);
    }
  }
}
