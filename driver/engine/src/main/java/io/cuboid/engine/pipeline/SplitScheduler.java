package io.cuboid.engine.pipeline;

/**
 * Hands out each split once, with work stealing. Every worker goes through a range of its own, and
 * when that runs out takes over the later half of the longest one left.
 */
final class SplitScheduler {
  static final int NONE = -1;

  private final int[] next;
  private final int[] ends;

  /** At first, worker 0 has all the splits. */
  SplitScheduler(int splits, int claimants) {
    next = new int[claimants];
    ends = new int[claimants];
    ends[0] = splits;
  }

  synchronized int claim(int claimant) {
    if (left(claimant) == 0) {
      int longest = claimant;
      for (int other = 0; other < next.length; other++) {
        longest = left(other) > left(longest) ? other : longest;
      }
      if (longest == claimant) {
        return NONE;
      }
      ends[claimant] = ends[longest];
      ends[longest] = next[longest] + left(longest) / 2;
      next[claimant] = ends[longest];
    }
    return next[claimant]++;
  }

  private int left(int claimant) {
    return ends[claimant] - next[claimant];
  }
}
