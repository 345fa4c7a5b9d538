package io.cuboid.database.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class QueryProgressTest {
  private static final Plan UNKNOWN_SIZE = new Plan.Rows(List.of(), List.of());

  private long seconds;
  private final QueryProgress progress = new QueryProgress(() -> TimeUnit.SECONDS.toNanos(seconds));

  /** Each is one batch of 6,000 rows. */
  private record EvenSplits(int count) implements Splits {
    @Override
    public Cursor cursor() {
      return new Cursor() {
        private Batch next;

        @Override
        public void start(int split) {
          next = new Batch(List.of(), 6_000);
        }

        @Override
        public Batch next() {
          Batch given = next;
          next = null;
          return given;
        }
      };
    }
  }

  private static void read(Cursor cursor, int split) {
    cursor.start(split);
    assertThat(cursor.next().size()).isEqualTo(6_000);
    assertThat(cursor.next()).isNull();
  }

  @Test
  void rateAndTimeLeftCountFromTheStartOfTheRead() {
    seconds = 2;
    assertThat(progress.describe()).isEqualTo("2 s: working");

    Cursor cursor = progress.watch(UNKNOWN_SIZE, new EvenSplits(4)).cursor();
    read(cursor, 0);
    seconds = 32;
    assertThat(progress.describe()).isEqualTo("32 s: 6,000 rows, 200 rows/s, 25%, 1 min 30 s left");

    List.of(1, 2, 3).forEach(split -> read(cursor, split));
    seconds = 3_720;
    assertThat(progress.describe()).isEqualTo("1 h 2 min: 24,000 rows read, working");
  }

  @Test
  void oneStreamOfUnknownSizeGetsNoForecast() {
    Cursor cursor = progress.watch(UNKNOWN_SIZE, new EvenSplits(1)).cursor();
    cursor.start(0);
    cursor.next();
    seconds = 3;

    assertThat(progress.describe()).isEqualTo("3 s: 6,000 rows, 2,000 rows/s");
  }
}
