package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the first split on this thread, since that is often enough, and only then starts workers.
 */
final class FirstSplitReader implements OrderedReader {
  private final OperatorOutput output;
  private final OperatorContext context;
  private final Cursor first;
  private @Nullable OrderedReader rest;

  FirstSplitReader(OperatorOutput output, OperatorContext context) {
    this.output = output;
    this.context = context;
    first = output.cursor();
    context.onClose(
        () -> {
          if (rest == null) {
            first.close();
          }
        });
    first.start(0);
  }

  @Override
  public @Nullable Batch next() {
    if (rest == null) {
      Batch batch = first.next();
      if (batch != null) {
        return batch;
      }
      rest = ReadAheadReader.start(output, 1, context, true);
      first.close();
    }
    return rest.next();
  }
}
