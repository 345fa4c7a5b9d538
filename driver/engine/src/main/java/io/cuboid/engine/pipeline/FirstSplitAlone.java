package io.cuboid.engine.pipeline;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the first split on this thread, since that is often enough, and only then starts workers.
 */
final class FirstSplitAlone implements OrderedReader {
  private final Flow flow;
  private final Workspace workspace;
  private final Cursor first;
  private @Nullable OrderedReader rest;

  FirstSplitAlone(Flow flow, Workspace workspace) {
    this.flow = flow;
    this.workspace = workspace;
    first = flow.cursor();
    workspace.onClose(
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
      rest = ReadAhead.start(flow, 1, workspace, true);
      first.close();
    }
    return rest.next();
  }
}
