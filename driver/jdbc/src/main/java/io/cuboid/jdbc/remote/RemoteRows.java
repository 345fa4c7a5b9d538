package io.cuboid.jdbc.remote;

import io.cuboid.database.execution.Result;
import io.cuboid.jdbc.wire.Frame;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A result on the server, which makes each frame only when it is asked for. */
final class RemoteRows implements Result.Rows {
  /** The first frame is small, since a tool that shows a page of rows may want no more. */
  static final int FIRST_FRAME_ROWS = 1_000;

  private static final int FRAME_ROWS = 10_000;

  private final RemoteStatement statement;
  private final List<Column> columns;
  private List<String> warnings;
  private Frame frame;
  private boolean frameRead;

  RemoteRows(RemoteStatement statement, AvaticaResponse resultSet, List<String> warnings) {
    this.statement = statement;
    this.warnings = warnings;
    columns = AvaticaResponse.present(resultSet.signature()).toDescription().columns();
    frame = frameOf(resultSet, statement);
  }

  private static Frame frameOf(AvaticaResponse response, RemoteStatement statement) {
    Frame frame = AvaticaResponse.present(response.frame());
    if (frame.done()) {
      statement.finish();
    }
    return frame;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public @Nullable Batch next() {
    if (frameRead) {
      if (frame.done()) {
        return null;
      }
      long offset = frame.offset() + frame.rows().size();
      AvaticaResponse fetched =
          statement.ask("fetch", Map.of("offset", offset, "fetchMaxRowCount", FRAME_ROWS));
      frame = frameOf(fetched, statement);
      warnings = fetched.allWarnings();
    }
    frameRead = true;
    return frame.toBatch(columns);
  }

  @Override
  public void close() {
    statement.abandon();
  }
}
