package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Reads an operator's output in split order, on this thread or with workers that read ahead. */
public interface OrderedReader extends OperatorOutput.Reader {
  /** For a caller that will read to the end, so that any split's failure ends it at once. */
  static OrderedReader ofAll(OperatorOutput output, OperatorContext context) {
    return open(output, context, false);
  }

  /**
   * For a caller that may stop early. It fails only on reaching the failure, so that an answer does
   * not depend on how far the workers happened to get. Stopping cancels the context.
   */
  static OrderedReader ofFirst(OperatorOutput output, OperatorContext context) {
    return output.usefulWorkers() > 1
        ? new FirstSplitReader(output, context)
        : open(output, context, true);
  }

  /** Like {@link #ofFirst}, with workers that start reading at once. */
  static OrderedReader inBackground(OperatorOutput output, OperatorContext context) {
    return ReadAheadReader.start(output, 0, context, true);
  }

  private static OrderedReader open(
      OperatorOutput output, OperatorContext context, boolean failsInOrder) {
    if (output.usefulWorkers() > 1) {
      return ReadAheadReader.start(output, 0, context, failsInOrder);
    }
    Cursor cursor = output.cursor();
    context.onClose(cursor::close);
    cursor.start(0);
    return new OrderedReader() {
      private int split;

      @Override
      public @Nullable Batch next() {
        while (split < output.count()) {
          Batch batch = cursor.next();
          if (batch != null) {
            return batch;
          }
          if (++split < output.count()) {
            cursor.start(split);
          }
        }
        return null;
      }
    };
  }
}
