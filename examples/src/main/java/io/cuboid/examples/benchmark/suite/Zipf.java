package io.cuboid.examples.benchmark.suite;

import java.util.SplittableRandom;

/** Draws ranks with a long tail: 1, 2 to 3, 4 to 7 and so on are equally likely. */
final class Zipf {
  private Zipf() {}

  /** A rank from 1 to {@code most}, whose probability is within a factor of two of Zipf's law. */
  static int rank(SplittableRandom random, int most) {
    int doublings = Integer.SIZE - Integer.numberOfLeadingZeros(most);
    while (true) {
      int least = 1 << random.nextInt(doublings);
      int rank = least + random.nextInt(least);
      if (rank <= most) {
        return rank;
      }
    }
  }
}
