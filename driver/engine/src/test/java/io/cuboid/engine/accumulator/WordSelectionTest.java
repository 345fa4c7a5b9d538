package io.cuboid.engine.accumulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.error.Cancellation;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WordSelectionTest {
  private static final long[] EDGES = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1, Long.MAX_VALUE - 1};

  @Test
  void findsAnyRanksInAnyOrder() {
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      int variety = 1 + random.nextInt(12);
      long[] words =
          random
              .ints(1 + random.nextInt(60), 0, variety)
              .mapToLong(pick -> pick < EDGES.length ? EDGES[pick] : random.nextLong())
              .toArray();
      long[] sorted = Arrays.stream(words).sorted().toArray();
      WordSelection selection = new WordSelection(words, new Cancellation());
      for (int rank : random.ints(6, 0, words.length).toArray()) {
        assertThat(selection.select(rank)).isEqualTo(sorted[rank]);
      }
    }
  }
}
