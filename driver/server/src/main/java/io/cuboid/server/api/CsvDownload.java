package io.cuboid.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.database.execution.Result;
import io.cuboid.spi.source.FileFormat;
import io.cuboid.spi.vector.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;
import org.jspecify.annotations.Nullable;

/**
 * A request's rows as CSV for a spreadsheet, made as they are sent. It closes the call's session.
 */
final class CsvDownload extends AbstractHttpEntity {
  /** Without it Excel reads the file in the machine's own encoding. */
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private static final String ESCAPE_FORMULAS = "escape_formulas";

  private final ApiCall call;
  private final Map<String, String> options;
  private final FileFormat format;
  private final Result.Rows rows;
  private final @Nullable Batch first;

  /** Reads the first rows, so that most failures come before the status line is sent. */
  CsvDownload(ApiCall call) {
    super("text/csv; charset=utf-8", null, true);
    this.call = call;
    RequestBody body = call.body().allowing("table", "request", ESCAPE_FORMULAS);
    options =
        body.has(ESCAPE_FORMULAS)
            ? Map.of(ESCAPE_FORMULAS, String.valueOf(body.flag(ESCAPE_FORMULAS)))
            : Map.of();
    format = call.session().metadata().fileFormat("csv").orElseThrow();
    rows = call.open(QueryRoutes.OLAP, 0, body.text("table"), body.document("request"));
    first = rows.next();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    try {
      out.write(BYTE_ORDER_MARK.getBytes(UTF_8));
      FileFormat.RowWriter writer = format.writer(out, "result.csv", rows.columns(), options);
      for (Optional<Batch> batch = Optional.ofNullable(first);
          batch.isPresent();
          batch = call.client().await(() -> Optional.ofNullable(rows.next()))) {
        writer.write(batch.get());
      }
      writer.close();
    } catch (IOException | ExecutionException | RuntimeException | OutOfMemoryError e) {
      call.client().hangUp();
      throw new IOException("The download was cut short", e);
    } finally {
      close();
    }
  }

  @Override
  public InputStream getContent() {
    throw new UnsupportedOperationException("A download is only written");
  }

  @Override
  public long getContentLength() {
    return -1;
  }

  @Override
  public boolean isStreaming() {
    return false;
  }

  @Override
  public void close() {
    call.session().close();
  }
}
