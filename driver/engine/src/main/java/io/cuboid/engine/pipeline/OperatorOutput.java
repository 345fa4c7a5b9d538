package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.vector.Batch;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An operator's rows, as at least one split.
 *
 * @param count the number of splits
 * @param workers how many threads should read them
 * @param release frees what the rows hold, ahead of the query's end; it may run twice
 */
public record OperatorOutput(int count, int workers, Supplier<Cursor> cursors, Runnable release)
    implements Splits {

  /** Gives batches one after another, each valid until the next, and then null. */
  public interface Reader {
    @Nullable Batch next();
  }

  public OperatorOutput(int count, int workers, Supplier<Cursor> cursors) {
    this(count, workers, cursors, () -> {});
  }

  /** A single split. */
  public static OperatorOutput of(Reader reader) {
    return of(1, 1, split -> reader);
  }

  /** Splits whose readers need no closing. */
  public static OperatorOutput of(int count, int workers, IntFunction<Reader> readers) {
    return count == 0
        ? empty()
        : new OperatorOutput(count, workers, () -> new ReaderCursor(readers));
  }

  public static OperatorOutput empty() {
    return of(() -> null);
  }

  /**
   * These rows, with each worker's batches transformed by a step of its own. A step returns null to
   * drop a batch.
   */
  public OperatorOutput map(Supplier<Step> steps) {
    return wrap(input -> new StepCursor(input, steps));
  }

  /** These rows, with each worker's cursor wrapped in another that will close it. */
  public OperatorOutput wrap(UnaryOperator<Cursor> wrapper) {
    return new OperatorOutput(count, workers, () -> wrapper.apply(cursor()), release);
  }

  /** The number of workers, but no more than there are splits. */
  public int usefulWorkers() {
    return Math.min(count, workers);
  }

  @Override
  public Cursor cursor() {
    return cursors.get();
  }

  @Override
  public void close() {
    release.run();
  }

  /** Transforms batches for one worker. */
  public interface Step {
    @Nullable Batch apply(Batch batch);
  }

  private static final class ReaderCursor implements Cursor {
    private final IntFunction<Reader> readers;
    private Reader reader = () -> null;

    ReaderCursor(IntFunction<Reader> readers) {
      this.readers = readers;
    }

    @Override
    public void start(int split) {
      reader = readers.apply(split);
    }

    @Override
    public @Nullable Batch next() {
      return reader.next();
    }
  }

  private static final class StepCursor implements Cursor {
    private final Cursor input;
    private final Supplier<Step> steps;
    private @Nullable Step step;

    StepCursor(Cursor input, Supplier<Step> steps) {
      this.input = input;
      this.steps = steps;
    }

    @Override
    public void start(int split) {
      input.start(split);
    }

    @Override
    public @Nullable Batch next() {

      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        Batch changed = step().apply(batch);
        if (changed != null) {
          return changed;
        }
      }
      return null;
    }

    @Override
    public boolean prefersNeighbours() {
      return input.prefersNeighbours();
    }

    /** Made here and not in the constructor, so that a failure leaves a cursor to close. */
    private Step step() {
      if (step == null) {
        step = steps.get();
      }
      return step;
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
