package io.cuboid.spi.remote;

import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.vector.Batch;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one request to a server, which arrive in one stream. */
public interface RowStream extends AutoCloseable {
  /** The next batch, which is never empty and is valid until the next call; null after the last. */
  @Nullable Batch next();

  /** Stops the server's work, if any is left, and frees what the request held. */
  @Override
  void close();

  /** One split, whose request is sent only by the thread that comes to read it. */
  static Splits asSplits(Supplier<RowStream> request) {
    return asSplits(1, split -> request.get());
  }

  /** The same for several splits, each with a request of its own. */
  static Splits asSplits(int count, IntFunction<RowStream> request) {
    return new Splits() {
      @Override
      public int count() {
        return count;
      }

      @Override
      public Cursor cursor() {
        return new Cursor() {
          private @Nullable RowStream stream;

          @Override
          public void start(int split) {
            stream = request.apply(split);
          }

          @Override
          public @Nullable Batch next() {
            Batch batch = stream == null ? null : stream.next();
            if (batch == null) {
              close();
            }
            return batch;
          }

          @Override
          public void close() {
            if (stream != null) {
              stream.close();
              stream = null;
            }
          }
        };
      }
    };
  }
}
