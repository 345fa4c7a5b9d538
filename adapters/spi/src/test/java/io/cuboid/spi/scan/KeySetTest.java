package io.cuboid.spi.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeySetTest {
  /** Close keys make an exact set, also at the ends of a long, and far ones a hashed set. */
  @Test
  void everyWayOfAskingAgrees() {
    Random random = new Random(1);
    for (long first : new long[] {Long.MIN_VALUE, -500, Long.MAX_VALUE - 999}) {
      for (long step : new long[] {1, 1L << 40}) {
        long[] values =
            LongStream.concat(
                    LongStream.range(-200, 1200).map(i -> first + i * step),
                    LongStream.of(Long.MIN_VALUE, 0, Long.MAX_VALUE, first + (1L << 32)))
                .toArray();
        if (first != -500) {
          // Values that go in and out of the bounds take another loop.
          for (int row = 0; row < 16; row += 2) {
            values[row] = first + row * step;
          }
        }
        long[] members =
            LongStream.range(0, 1000)
                .filter(i -> i == 0 || random.nextInt(4) == 0)
                .map(i -> first + i * step)
                .sorted()
                .toArray();
        KeySet set = new KeySet(members[0], members[members.length - 1], members.length);
        Arrays.stream(members).forEach(set::add);
        assertThat(Arrays.stream(members).allMatch(set::mayHold)).isTrue();

        int[] expected =
            IntStream.range(0, values.length).filter(row -> set.mayHold(values[row])).toArray();
        assertThat(expected.length).isLessThan(values.length / 3);
        int[] rows = IntStream.range(0, values.length).toArray();
        assertThat(Arrays.copyOf(rows, set.keep(values, rows, rows.length))).isEqualTo(expected);
        rows = IntStream.range(0, values.length).toArray();
        assertThat(Arrays.copyOf(rows, set.keepFew(values, rows, rows.length))).isEqualTo(expected);
      }
    }
  }
}
