package io.cuboid.database.execution;

import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a statement gives back. */
public sealed interface Result {
  /** More may be added at the end while rows are read. */
  List<String> warnings();

  /** How many rows a statement wrote: 0 for one that only defines or sets something. */
  record Count(long rows, List<String> warnings) implements Result {
    public static final Count NONE = new Count(0, List.of());

    /** The same with more warnings. */
    public Count warning(List<String> more) {
      return new Count(rows, Stream.concat(warnings.stream(), more.stream()).toList());
    }
  }

  /** Rows that stream. One thread reads them; any thread may close them, and more than once. */
  non-sealed interface Rows extends Result, AutoCloseable {
    List<Column> columns();

    /** The next rows, lent until the next call; null at the end. */
    @Nullable Batch next();

    @Override
    void close();
  }
}
