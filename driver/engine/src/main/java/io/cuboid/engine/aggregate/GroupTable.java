package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.Accumulator;
import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.accumulator.GroupCells;
import io.cuboid.engine.accumulator.SpilledValues;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.hash.KeyHashTable;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One thread's groups in memory, with their states. Without keys there is always one group. */
final class GroupTable {
  /** Up to this size, a dictionary's codes find a group sooner than its integers do. */
  private static final int SMALL_DICTIONARY = 1 << 12;

  private final GroupLayout layout;
  private final KeyHashTable keys;
  private final PerfectHashTable byCodes;
  private final DenseKeyTable byRanges;
  private final List<Accumulator> accumulators;
  private final GroupCells cells = new GroupCells();
  private int[] groups = {};
  private int capacity;

  GroupTable(GroupLayout layout) {
    this.layout = layout;
    keys = new KeyHashTable(layout.keyTypes());
    byCodes = new PerfectHashTable(keys);
    byRanges = new DenseKeyTable(keys);
    accumulators = layout.newAccumulators(cells);
    makeRoom(size());
  }

  int size() {
    return hasKeys() ? keys.size() : 1;
  }

  /** Makes room at once for more groups. */
  void expect(int count) {
    keys.expect(count);
    makeRoom(size() + count);
  }

  void add(Batch rows, GroupInput input) {
    tryAdd(rows, input, Long.MAX_VALUE);
  }

  /** Adds rows, unless that takes a hash table which has more than {@code mostHashed} keys. */
  boolean tryAdd(Batch rows, GroupInput input, long mostHashed) {
    Batch rowKeys = keysOf(rows);
    if (hasKeys() && !assignByArray(rowKeys, mostHashed)) {
      if (size() > mostHashed) {
        return false;
      }
      keys.insert(rowKeys, groups);
    }
    accumulate(rows, input);
    return true;
  }

  /** Adds rows whose keys are hashed already, as all the rows of this table must then be. */
  void addHashed(Batch rows, int[] hashes, GroupInput input) {
    keys.insert(keysOf(rows), hashes, groups);
    accumulate(rows, input);
  }

  /** A range of the groups, in the columns of the {@link GroupLayout}. */
  Batch groups(int from, int to) {
    List<Vector> columns = new ArrayList<>(Batches.range(keys.keys(), from, to).columns());
    accumulators.forEach(accumulator -> columns.addAll(accumulator.states(from, to).columns()));
    return new Batch(columns, to - from);
  }

  /** Some of the groups, in batches that are cut by their average size. */
  OperatorOutput.Reader read(int from, int to, int batchRows) {
    long bytes = retainedBytes() - byCodes.retainedBytes() - byRanges.retainedBytes();
    int step = Batch.rowsThatFit(bytes / Math.max(1, size()), batchRows);
    return BatchReaders.ranges(from, to, step, this::groups);
  }

  /** Hands out all the groups, in batches of at most {@code batchRows}. */
  void forEachBatch(int batchRows, Consumer<Batch> taker) {
    OperatorOutput.Reader all = read(0, size(), batchRows);
    for (Batch batch = all.next(); batch != null; batch = all.next()) {
      taker.accept(batch);
    }
  }

  /**
   * Moves the values that holistic aggregates keep for large groups to disk, and returns whether
   * that freed a good part of the table's memory.
   */
  boolean spillValues(SpilledValues spilled) {
    long before = retainedBytes();
    accumulators.forEach(accumulator -> accumulator.spillValues(spilled));
    return retainedBytes() < before / 4 * 3;
  }

  /** Reserves what it needs, if necessary after {@link #spillValues}, or returns false. */
  boolean tryReserve(MemoryReservation memory, SpilledValues spilled) {
    return memory.tryResize(neededBytes())
        || (spillValues(spilled) && memory.tryResize(neededBytes()));
  }

  /** Reserves what it needs for groups that cannot be partitioned, or fails the query. */
  void require(MemoryReservation memory) {
    memory.require(neededBytes(), "the values that an aggregate keeps for one group");
  }

  /** The bytes to reserve: twice what it holds, since the next batch may double the arrays. */
  long neededBytes() {
    return 2 * retainedBytes();
  }

  long retainedBytes() {
    long bytes = keys.retainedBytes() + byCodes.retainedBytes() + byRanges.retainedBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    return bytes;
  }

  private boolean hasKeys() {
    return layout.keyCount() > 0;
  }

  private Batch keysOf(Batch rows) {
    groups = groups.length < rows.size() ? new int[rows.size()] : groups;
    return layout.keys(rows);
  }

  private boolean assignByArray(Batch rowKeys, long mostHashed) {
    boolean small = true;
    for (Vector key : rowKeys.columns()) {
      small &=
          key instanceof DictionaryVector coded && coded.dictionary().size() <= SMALL_DICTIONARY;
    }
    return (!small && byRanges.tryAssign(rowKeys, groups))
        || (byCodes.mostValues() <= mostHashed && byCodes.tryAssign(rowKeys, groups));
  }

  private void accumulate(Batch rows, GroupInput input) {
    makeRoom(size());
    cells.prefetch(groups, rows.size());
    if (input instanceof GroupInput.Rows given) {
      Batch arguments = Batches.columns(rows, layout.keyCount(), rows.columns().size());
      for (Map.Entry<Integer, AccumulatorInput> state : given.mappings().entrySet()) {
        state.getValue().add(arguments, groups, !hasKeys(), accumulators.get(state.getKey()));
      }
    } else {
      for (int state = 0; state < accumulators.size(); state++) {
        accumulators.get(state).merge(groups, layout.state(rows, state));
      }
    }
  }

  private void makeRoom(int count) {
    if (count > capacity) {
      capacity = Math.max(count, 2 * capacity);
      accumulators.forEach(accumulator -> accumulator.grow(capacity));
    }
  }
}
