package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Reads a flow split after split, on this thread or with workers that read ahead. */
public interface OrderedReader extends OperatorOutput.Reader {
  /** A reader that will go to the end, so that any split's failure ends it at once. */
  static OrderedReader ofAll(OperatorOutput flow, OperatorContext workspace) {
    return open(flow, workspace, false);
  }

  /**
   * A reader that may stop early. It fails only on reaching the failure, so that an answer does not
   * depend on how far the workers happened to get. Stopping cancels the workspace.
   */
  static OrderedReader ofFirst(OperatorOutput flow, OperatorContext workspace) {
    return flow.usefulWorkers() > 1
        ? new FirstSplitReader(flow, workspace)
        : open(flow, workspace, true);
  }

  /** The same, with workers that start reading at once. */
  static OrderedReader inBackground(OperatorOutput flow, OperatorContext workspace) {
    return ReadAheadReader.start(flow, 0, workspace, true);
  }

  private static OrderedReader open(
      OperatorOutput flow, OperatorContext workspace, boolean failsInOrder) {
    if (flow.usefulWorkers() > 1) {
      return ReadAheadReader.start(flow, 0, workspace, failsInOrder);
    }
    Cursor cursor = flow.cursor();
    workspace.onClose(cursor::close);
    cursor.start(0);
    return new OrderedReader() {
      private int split;

      @Override
      public @Nullable Batch next() {
        while (split < flow.count()) {
          Batch batch = cursor.next();
          if (batch != null) {
            return batch;
          }
          if (++split < flow.count()) {
            cursor.start(split);
          }
        }
        return null;
      }
    };
  }
}
