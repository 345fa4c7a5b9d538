package io.cuboid.engine.pipeline;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.memory.Spool;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Readers of rows that are already materialized, in memory or in a spool. */
public final class BatchReaders {
  /** Makes the rows from {@code from} up to {@code to}. */
  public interface Range {
    Batch get(int from, int to);
  }

  private BatchReaders() {}

  /** The rows from {@code from} up to {@code to}, at most {@code step} at a time. */
  public static OperatorOutput.Reader ranges(int from, int to, int step, Range rows) {
    return new OperatorOutput.Reader() {
      private int position = from;

      @Override
      public @Nullable Batch next() {
        if (position >= to) {
          return null;
        }
        int start = position;
        position += Math.min(step, to - start);
        return rows.get(start, position);
      }
    };
  }

  /**
   * Copies of the rows that a range of {@code order} names, in batches limited by rows and by
   * bytes.
   */
  public static OperatorOutput.Reader selected(
      Batch rows, int[] order, int from, int to, int batchRows) {
    return new OperatorOutput.Reader() {
      private int position = from;

      @Override
      public @Nullable Batch next() {
        if (position == to) {
          return null;
        }
        int start = position;
        position +=
            Batches.rowsThatFit(rows, order, start, start + Math.min(batchRows, to - start));
        return rows.select(Arrays.copyOfRange(order, start, position), position - start);
      }
    };
  }

  /** The rows of several parts one after another. Each is opened when the one before has ended. */
  public static <T> OperatorOutput.Reader concat(
      Iterator<T> parts, Function<T, OperatorOutput.Reader> open) {
    return new OperatorOutput.Reader() {
      private OperatorOutput.Reader current = () -> null;

      @Override
      public @Nullable Batch next() {
        Batch batch = current.next();
        while (batch == null && parts.hasNext()) {
          current = open.apply(parts.next());
          batch = current.next();
        }
        return batch;
      }
    };
  }

  public static OperatorOutput.Reader pages(Spool spool) {
    return pages(spool, 0, spool.pageCount());
  }

  public static OperatorOutput.Reader pages(Spool spool, int from, int to) {
    return ranges(from, to, 1, (page, end) -> spool.page(page));
  }

  /** Runs an operator to its end, and keeps nothing of it but its rows, in their order. */
  public static Spool spoolInOrder(Operator input, List<Type> types, OperatorContext context) {
    Spool rows = context.spool(types);
    try (OperatorContext reading = context.stoppableChild()) {
      OperatorOutput.Reader inOrder = OrderedReader.ofAll(input.open(reading), reading);
      for (Batch batch = inOrder.next(); batch != null; batch = inOrder.next()) {
        rows.keep(batch);
      }
    }
    return rows;
  }

  /** A spool's rows, for several threads if there are many. */
  public static OperatorOutput output(Spool spool, OperatorContext context) {
    int pages = spool.pageCount();
    int step = OperatorContext.BATCHES_PER_SPLIT;
    return OperatorOutput.of(
        (pages + step - 1) / step,
        context.threads(),
        split -> pages(spool, split * step, Math.min(pages, (split + 1) * step)));
  }
}
