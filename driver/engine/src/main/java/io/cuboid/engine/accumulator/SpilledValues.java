package io.cuboid.engine.accumulator;

import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one operator's holistic aggregates have moved to disk, for groups that are too
 * large for memory. A number takes their place in the group's state, so such a state is merged and
 * spilled like any other. Safe for any number of threads.
 */
public final class SpilledValues {
  private static final int LARGE_GROUP_BYTES = 256 << 10;

  /** Either rows in a spool, or the rows of several parts one after another. */
  private record Run(long size, @Nullable Spool spool, List<Run> parts) {}

  private final OperatorContext context;
  private final List<Run> runs = Collections.synchronizedList(new ArrayList<>());

  public SpilledValues(OperatorContext context) {
    this.context = context;
  }

  /** The results for some states, of which any may refer to rows on disk. */
  public FlatVector finish(Aggregator aggregator, Batch states) {
    BitSet spilled = spilledGroups(aggregator.state(), states);
    if (spilled.isEmpty()) {
      return aggregator.finisher().finish(states, context.cancellation());
    }
    if (states.size() == 1) {
      return finishSpilled(aggregator, (BytesVector) states.column(0).flatten());
    }
    List<FlatVector> pieces =
        isolate(spilled, states).stream().map(piece -> finish(aggregator, piece)).toList();
    VectorBuilder results = new VectorBuilder(pieces.get(0).type(), states.size());
    pieces.forEach(results::appendAll);
    return results.build();
  }

  /** Which of some states refer to rows on disk. */
  public BitSet spilledGroups(AggregateState state, Batch states) {
    BitSet spilled = new BitSet();
    if (state.isHolistic() && !runs.isEmpty()) {
      BytesVector blobs = (BytesVector) states.column(0).flatten();
      List<Type> types = state.inputTypes();
      for (int group = 0; group < states.size(); group++) {
        int end = blobs.offsets()[group + 1];
        int at = blobs.offsets()[group];
        while (at < end && blobs.data()[at] != CollectingAccumulator.REFERENCE) {
          at = CollectedRows.skipRow(blobs.data(), at, types);
        }
        spilled.set(group, at < end);
      }
    }
    return spilled;
  }

  /** Cuts a batch so that each of some rows is alone. */
  public static List<Batch> isolate(BitSet rows, Batch batch) {
    if (rows.isEmpty()) {
      return List.of(batch);
    }
    List<Batch> pieces = new ArrayList<>();
    for (int from = 0, to; from < batch.size(); from = to) {
      int next = rows.nextSetBit(from);
      to = next < 0 ? batch.size() : Math.max(next, from + 1);
      pieces.add(batch.slice(from, to));
    }
    return pieces;
  }

  /** A group with fewer bytes of rows stays in memory, and spills with its table if need be. */
  long largeGroupBytes() {
    return Math.min(LARGE_GROUP_BYTES, context.memoryLimit() / 16);
  }

  /** Writes the rows of a state, and returns the number that stands for all it had. */
  int spill(byte[] state, int length, List<Type> types) {
    Run run = write(state, 0, length, types);
    synchronized (runs) {
      runs.add(run);
      return runs.size() - 1;
    }
  }

  private FlatVector finishSpilled(Aggregator aggregator, BytesVector state) {
    List<Type> types = aggregator.state().inputTypes();
    Run run = write(state.data(), state.offsets()[0], state.offsets()[1], types);
    try (OperatorContext own = context.child()) {
      Supplier<OperatorOutput.Reader> readers =
          () -> BatchReaders.concat(spools(run).iterator(), BatchReaders::pages);
      return aggregator.finish(new SpilledGroup(own, types, run.size, readers));
    }
  }

  private Run write(byte[] state, int from, int to, List<Type> types) {
    List<Run> parts = new ArrayList<>();
    BatchBuilder page = new BatchBuilder(types, 0);
    int at = from;
    while (at < to) {
      if (state[at] == CollectingAccumulator.REFERENCE) {
        parts.add(runs.get((int) CollectingAccumulator.INTS.get(state, at + 1)));
        at += CollectingAccumulator.REFERENCE_BYTES;
        continue;
      }
      Spool spool = context.spool(types);
      while (at < to && state[at] != CollectingAccumulator.REFERENCE) {
        context.check();
        page.clear();
        do {
          at = CollectedRows.readRow(state, at, page, types.size());
        } while (at < to
            && state[at] != CollectingAccumulator.REFERENCE
            && !page.isFull(context.batchRows()));
        spool.add(page.build(), false);
      }
      parts.add(new Run(spool.rows(), spool, List.of()));
    }
    return new Run(parts.stream().mapToLong(Run::size).sum(), null, parts);
  }

  /** Without recursion, since each spill of a group nests the runs one deeper. */
  private static List<Spool> spools(Run whole) {
    List<Spool> lastFirst = new ArrayList<>();
    Deque<Run> pending = new ArrayDeque<>(List.of(whole));
    while (!pending.isEmpty()) {
      Run run = pending.pop();
      if (run.spool != null) {
        lastFirst.add(run.spool);
      }
      run.parts.forEach(pending::push);
    }
    Collections.reverse(lastFirst);
    return lastFirst;
  }
}
