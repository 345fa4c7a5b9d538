package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Reads a flow split after split, on this thread or with workers that read ahead. */
public interface OrderedReader extends OperatorOutput.Reader {
  /** A reader that will go to the end, so that any split's failure ends it at once. */
  static OrderedReader ofAll(OperatorOutput output, OperatorContext context) {
    return open(output, context, false);
  }

  /**
   * A reader that may stop early. It fails only on reaching the failure, so that an answer does not
   * depend on how far the workers happened to get. Stopping cancels the workspace.
   */
  static OrderedReader ofFirst(OperatorOutput output, OperatorContext context) {
    return output.usefulWorkers() > 1
        ? new FirstSplitReader(output, context)
        : open(output, context, true);
  }

  /** The same, with workers that start reading at once. */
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
