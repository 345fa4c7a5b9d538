package io.cuboid.adapter.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.vector.Batch;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FetchSizeTest {
  private final FetchSize size = new FetchSize(2048);

  @Test
  void growsForShortRowsAndShrinksForLongOnes() {
    assertThat(
            LongStream.of(20, 20, 20, 20, Batch.MAX_BYTES / 10, 3L * Batch.MAX_BYTES, 20)
                .mapToObj(this::fetch))
        .containsExactly(32, 256, 2048, 2048, 10, 1, 8);
  }

  /** Reads one fetch of rows of some length, and returns the size of the next. */
  private int fetch(long rowBytes) {
    for (int left = size.rows(); left > 0; left--) {
      assertThat(size.count(rowBytes)).isEqualTo(left == 1);
    }
    return size.rows();
  }
}
