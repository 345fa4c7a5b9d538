package io.cuboid.engine.accumulator;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.List;

/**
 * The states of one aggregate for groups numbered from 0. One thread changes it; afterwards any may
 * read it.
 *
 * <p>A partial state is a row of ordinary columns. Merging it into a group must have the same
 * effect as adding its rows, in order, after the group's own. Parallel aggregation, spilling,
 * grouping sets and window frames all rest on that one rule.
 */
public interface Accumulator {
  /** Makes accumulators. Calls with equal factories and inputs share one. */
  interface Factory {
    Accumulator create(List<Type> inputs, GroupCells cells);
  }

  /** Grows to {@code groups} groups in all. The new ones have seen no row. */
  void grow(int groups);

  /** Adds row {@code i} to the group {@code groups[i]}. */
  void add(int[] groups, Batch rows);

  /** The same as {@link #add} when every group is 0, which may be quicker. */
  default void addToFirst(int[] zeros, Batch rows) {
    add(zeros, rows);
  }

  void merge(int[] groups, Batch states);

  /** Moves the rows that it keeps for large groups to disk, if it keeps rows at all. */
  default void spillValues(SpilledValues spilled) {}

  /** The states of a range of groups, as flat vectors in arrays of their own. */
  Batch states(int from, int to);

  /**
   * The bytes of heap that it holds, plus those that reading and finishing its states will take.
   */
  long retainedBytes();
}
