package io.cuboid.engine.window;

import io.cuboid.engine.accumulator.Accumulator;
import io.cuboid.engine.accumulator.AccumulatorInput;
import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.accumulator.SpilledValues;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.hash.KeyHashTable;
import io.cuboid.engine.memory.MemoryReservation;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate whose states cannot be merged cheaply, computed from the rows of each different
 * frame. The values of a large frame spill.
 */
final class PerFrameAggregate implements WindowFunction.Pass {
  /** Frames are accumulated together until they have this many rows in all. */
  private static final int ROWS_AT_ONCE = 1 << 14;

  private static final String FRAME = "the values that an aggregate keeps for one window frame";

  private final Aggregator aggregator;
  private final AccumulatorInput mapping;
  private final WindowFunction.Input input;
  private final MemoryReservation memory;
  private final RangeGatherer gatherer;
  private final List<Type> frameAndValues;
  private Accumulator accumulator;
  private KeyHashTable seen;
  private long resultBytes;

  /** Holds the file of the current frames' values, once memory has run short. */
  private @Nullable OperatorContext spillContext;

  private @Nullable SpilledValues spilled;

  /** The last page's frames and their results, of which the last may go on into the next page. */
  private WindowFrames lastFrames = new WindowFrames(new long[0], new long[0]);

  private FlatVector lastResults;

  /**
   * The state's inputs and guards are at {@code columns}, among which {@code mapping} finds them.
   */
  PerFrameAggregate(
      Aggregator aggregator,
      AccumulatorInput mapping,
      int[] columns,
      Type type,
      WindowFunction.Input input) {
    this.aggregator = aggregator;
    this.mapping = mapping;
    this.input = input;
    memory = input.context().reserve();
    gatherer =
        new RangeGatherer(
            input.chunk(), page -> Batches.pick(page, columns), this::add, input.context());
    frameAndValues =
        Stream.concat(
                Stream.of(Type.INTEGER),
                Arrays.stream(columns).mapToObj(input.chunk().types()::get))
            .toList();
    accumulator = aggregator.state().newAccumulator();
    seen = new KeyHashTable(frameAndValues);
    lastResults = new VectorBuilder(type, 0).build();
  }

  @Override
  public Vector compute(WindowPage page) {
    int[] frameOfRow = new int[page.size()];
    WindowFrames frames = input.frames().apply(page).distinct(frameOfRow);
    VectorBuilder results = new VectorBuilder(lastResults.type(), frames.size());
    int last = lastFrames.size() - 1;
    if (last >= 0
        && lastFrames.starts()[last] == frames.starts()[0]
        && lastFrames.ends()[last] == frames.ends()[0]) {
      results.appendRow(lastResults, last);
    }
    while (results.size() < frames.size()) {
      resultBytes = results.retainedBytes();
      results.appendAll(computeSome(frames, results.size()));
    }
    lastFrames = frames;
    lastResults = results.build();
    // A dictionary vector, since one long text may be the result for every row.
    return new DictionaryVector(frameOfRow, lastResults, page.size());
  }

  private FlatVector computeSome(WindowFrames frames, int from) {
    int to = from;
    for (long rows = 0; to < frames.size() && rows < ROWS_AT_ONCE; to++) {
      rows += frames.ends()[to] - frames.starts()[to];
    }

    accumulator = aggregator.state().newAccumulator();
    accumulator.grow(to - from);
    seen = new KeyHashTable(frameAndValues);
    for (int frame = from; frame < to; frame++) {
      gatherer.add(frame - from, frames.starts()[frame], frames.ends()[frame]);
    }
    gatherer.flush();
    Batch states = accumulator.states(0, to - from);
    if (spillContext == null || spilled == null) {
      return aggregator.finisher().finish(states, input.context().cancellation());
    }
    FlatVector results = spilled.finish(aggregator, states);
    spillContext.close();
    spillContext = null;
    spilled = null;
    return results;
  }

  private void add(int[] frames, Batch values) {
    if (aggregator.state().distinct()) {
      addUnseen(frames, values);
    } else {
      mapping.add(values, frames, false, accumulator);
    }
    if (!memory.tryResize(neededBytes())) {
      if (spilled == null) {
        spillContext = input.context().child();
        spilled = new SpilledValues(spillContext);
      }
      accumulator.spillValues(spilled);
      memory.require(neededBytes(), FRAME);
    }
  }

  private long neededBytes() {
    return 2 * (accumulator.retainedBytes() + seen.retainedBytes() + resultBytes);
  }

  private void addUnseen(int[] frames, Batch values) {
    int size = values.size();
    long[] frameColumn = Arrays.stream(frames, 0, size).asLongStream().toArray();
    int[] numbers = new int[size];
    int before = seen.size();
    seen.insert(
        Batches.beside(Batches.of(new LongVector(Type.INTEGER, frameColumn, null, size)), values),
        numbers);
    boolean[] taken = new boolean[seen.size() - before];
    int[] rows = new int[taken.length];
    int[] groups = new int[taken.length];
    for (int row = 0, count = 0; row < size; row++) {
      if (numbers[row] >= before && !taken[numbers[row] - before]) {
        taken[numbers[row] - before] = true;
        rows[count] = row;
        groups[count++] = frames[row];
      }
    }
    mapping.add(values.select(rows, rows.length), groups, false, accumulator);
  }
}
