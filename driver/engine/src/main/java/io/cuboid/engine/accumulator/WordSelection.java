package io.cuboid.engine.accumulator;

import io.cuboid.spi.error.Cancellation;
import java.util.concurrent.ThreadLocalRandom;

/** Finds longs by their rank in ascending order, through quickselect, which rearranges them. */
final class WordSelection {
  private final long[] words;
  private final Cancellation cancellation;

  /** The rank last found. No word before it is greater, and none after it is less. */
  private int found = -1;

  WordSelection(long[] words, Cancellation cancellation) {
    this.words = words;
    this.cancellation = cancellation;
  }

  long select(int rank) {
    int from = rank > found ? found + 1 : 0;
    int to = rank < found ? found : words.length;
    found = rank;
    while (to - from > 1) {
      cancellation.check();
      long pivot = words[ThreadLocalRandom.current().nextInt(from, to)];
      int split = moveLessToFront(from, to, pivot);
      if (split == from) {
        // The pivot is the least, so its copies go to the front instead.
        split = pivot == Long.MAX_VALUE ? to : moveLessToFront(from, to, pivot + 1);
        if (rank < split) {
          break;
        }
      }
      if (rank < split) {
        to = split;
      } else {
        from = split;
      }
    }
    return words[rank];
  }

  /** Returns where the others start. Branch-free, since no comparison can be predicted. */
  private int moveLessToFront(int from, int to, long pivot) {
    long[] array = words;
    int split = from;
    for (int i = from; i < to; i++) {
      long word = array[i];
      array[i] = array[split];
      array[split] = word;
      long difference = word - pivot;
      split += (int) ((difference ^ ((word ^ pivot) & (difference ^ word))) >>> 63);
    }
    return split;
  }
}
