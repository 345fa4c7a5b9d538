package io.cuboid.columnar.segment;

import io.cuboid.spi.scan.KeySet;
import io.cuboid.spi.vector.Bitmaps;

/** Fetches chosen rows of {@link Encoding.Runs}. A row's run is the number of starts up to it. */
final class RunReader {
  private static final int RUNS_PER_STEP = 1 << 11;

  private final PackedReader starts = new PackedReader(true);
  private final PackedReader values = new PackedReader(true);

  /** For each word of the starts, the last run that starts before it. */
  private int[] runBefore = {};

  private int knownWords;
  private int runCount;
  private int rowCount;
  private int[] runOfRow = {};
  private int[] runs = {};
  private long[] runValues = {};

  void moveTo(BlockReader access, Encoding.Runs stored, int rows) {
    starts.moveTo(access, stored.starts(), rows);
    values.moveTo(access, stored.values(), stored.count());
    int words = Bitmaps.words(rows);
    runBefore = runBefore.length <= words ? new int[words + 1] : runBefore;
    runBefore[0] = -1;
    knownWords = 0;
    runCount = stored.count();
    rowCount = rows;
  }

  /** The rows ascend. */
  void gather(int[] rows, int count, long[] into) {
    if (count == 0) {
      return;
    }
    makeRoom(count);
    findRuns(rows, count);
    int first = runOfRow[0];
    int span = runOfRow[count - 1] - first + 1;
    if (span <= count) {
      for (int i = 0; i < span; i++) {
        runs[i] = first + i;
      }
      values.gather(runs, span, runValues);
      for (int i = 0; i < count; i++) {
        into[i] = runValues[runOfRow[i] - first];
      }
    } else {
      // A run may come twice, but with a span longer than their count they pass for no range.
      values.gather(runOfRow, count, into);
    }
  }

  /** A bitmap of the rows whose value may be among some keys, which asks once for each run. */
  long[] rowsAmong(KeySet keys) {
    makeRoom(RUNS_PER_STEP);
    byte[] passes = new byte[runCount];
    for (int first = 0; first < runCount; first += RUNS_PER_STEP) {
      int count = Math.min(RUNS_PER_STEP, runCount - first);
      for (int i = 0; i < count; i++) {
        runs[i] = first + i;
      }
      values.gather(runs, count, runValues);
      for (int i = 0, kept = keys.keep(runValues, runs, count); i < kept; i++) {
        passes[runs[i]] = 1;
      }
    }
    return spread(passes, starts.slices()[0], Bitmaps.words(rowCount));
  }

  /**
   * Marks each start at which the outcome changes, and then fills in the rows between by a running
   * XOR.
   */
  private static long[] spread(byte[] passes, long[] starts, int words) {
    long[] rows = new long[words];
    long passing = 0;
    for (int word = 0, run = 0; word < words; word++) {
      long changes = passing;
      for (long rest = starts[word]; rest != 0; rest &= rest - 1) {
        long next = passes[run++];
        changes ^= rest & -rest & -(next ^ passing);
        passing = next;
      }
      for (int shift = 1; shift < Long.SIZE; shift *= 2) {
        changes ^= changes << shift;
      }
      rows[word] = changes;
    }
    return rows;
  }

  private void makeRoom(int count) {
    if (runs.length < count) {
      runOfRow = new int[count];
      runs = new int[count];
      runValues = new long[count];
    }
  }

  private void findRuns(int[] rows, int count) {
    long[] bitmap = starts.slices()[0];
    int[] before = runBefore;
    for (; knownWords < rows[count - 1] >>> 6; knownWords++) {
      before[knownWords + 1] = before[knownWords] + Long.bitCount(bitmap[knownWords]);
    }
    int[] found = runOfRow;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      found[i] = before[row >>> 6] + Long.bitCount(bitmap[row >>> 6] << ~row);
    }
  }
}
