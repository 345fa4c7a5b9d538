package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.Accumulator;
import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.hash.HashPartitions;
import io.cuboid.engine.hash.KeyHashTable;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One thread's groups in memory, with their states. Without keys there is always one group. */
final class GroupTable {
  private final GroupLayout layout;
  private final KeyHashTable keys;
  private final PerfectHashTable slots;
  private final List<Accumulator> accumulators;
  private int[] groups = {};
  private int capacity;
  private boolean hashes;

  GroupTable(GroupLayout layout) {
    this.layout = layout;
    keys = new KeyHashTable(layout.keyTypes());
    slots = new PerfectHashTable(keys);
    accumulators = layout.newAccumulators();
    makeRoom();
  }

  int size() {
    return hasKeys() ? keys.size() : 1;
  }

  /**
   * Adds rows that start with the keys. The mappings, by state, pick from the columns after those.
   */
  void add(Batch rows, Map<Integer, AccumulatorInput> mappings) {
    assign(layout.keys(rows));
    Batch arguments = Batches.columns(rows, layout.keyCount(), rows.columns().size());
    mappings.forEach(
        (state, mapping) -> mapping.add(arguments, groups, !hasKeys(), accumulators.get(state)));
  }

  void merge(Batch partial) {
    assign(layout.keys(partial));
    for (int state = 0; state < accumulators.size(); state++) {
      accumulators.get(state).merge(groups, layout.state(partial, state));
    }
  }

  /** A range of the groups, in the columns of the {@link GroupLayout}. */
  Batch groups(int from, int to) {
    List<Vector> columns = new ArrayList<>(keys.keys().slice(from, to).columns());
    accumulators.forEach(accumulator -> columns.addAll(accumulator.states(from, to).columns()));
    return new Batch(columns, to - from);
  }

  /** How many groups make a batch, going by their average size. */
  int groupsPerBatch(int batchRows) {
    return Batch.rowsThatFit(
        (retainedBytes() - slots.retainedBytes()) / Math.max(1, size()), batchRows);
  }

  /** The bytes to reserve: twice what it holds, since the next batch may double the arrays. */
  long neededBytes() {
    return 2 * retainedBytes();
  }

  long retainedBytes() {
    long bytes = keys.retainedBytes() + slots.retainedBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    return bytes;
  }

  /**
   * Whether the last rows needed hashing, because the {@link PerfectHashTable} did not suit them.
   */
  boolean hashes() {
    return hashes;
  }

  /** Hands out all the groups, in batches large enough to be worth partitioning. */
  void forEachPiece(Consumer<Batch> taker) {
    int step =
        (int)
            Math.max(
                1,
                Math.min(size(), size() * 2L * HashPartitions.BYTES_PER_ADDITION / neededBytes()));
    for (int from = 0; from < size(); from += step) {
      taker.accept(groups(from, Math.min(size(), from + step)));
    }
  }

  private boolean hasKeys() {
    return layout.keyCount() > 0;
  }

  private void assign(Batch rows) {
    if (groups.length < rows.size()) {
      groups = new int[rows.size()];
    }
    hashes = hasKeys() && !slots.tryAssign(rows, groups);
    if (hashes) {
      keys.insert(rows, groups);
    }
    makeRoom();
  }

  private void makeRoom() {
    if (size() > capacity) {
      capacity = Math.max(size(), 2 * capacity);
      accumulators.forEach(accumulator -> accumulator.grow(capacity));
    }
  }
}
