package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnChunk;
import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.columnar.segment.Encoding;
import io.cuboid.columnar.segment.PackedIntegers;
import io.cuboid.columnar.segment.PackedReader;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The count, sum and bounds of all the rows of one column's chunks, worked out without decoding
 * them: from the footer and the packed integers of a plain chunk, and from how often each code
 * occurs in a coded one.
 */
final class ChunkStatistics {
  private static final int STEP = 2048;

  /** Up to this many codes each get four counters, so that a common one does not wait on itself. */
  private static final int FEW_CODES = 1024;

  private final ColumnReader column;
  private final Set<Statistic.Kind> wanted = EnumSet.noneOf(Statistic.Kind.class);
  private final int[] codes = new int[STEP];

  /** For each code of the chunk, {@code 1 << shift} counters that rows take turns with. */
  private int[] counters = {};

  private int shift;

  // Of the current chunk. Only those that are wanted hold.
  private long count;
  private BigInteger sum = BigInteger.ZERO;
  private long min;
  private long max;

  ChunkStatistics(ColumnReader column) {
    this.column = column;
  }

  void want(Statistic.Kind kind) {
    wanted.add(kind);
  }

  /** Whether the current chunk is one that {@link #compute} can take. */
  boolean isAtHand() {
    return column.chunk() instanceof ColumnChunk.Plain chunk
        ? column.isStored()
            && (!wanted.contains(Statistic.Kind.SUM) || chunk.encoding() instanceof Encoding.None)
        : !column.hasLargeDictionary();
  }

  void compute(int rows) {
    if (column.chunk() instanceof ColumnChunk.Plain chunk) {
      computePlain(chunk, rows);
    } else if (wanted.equals(Set.of(Statistic.Kind.COUNT)) && column.dictionary().nulls() == null) {
      count = rows;
    } else {
      computeCoded(rows);
    }
  }

  Vector get(Statistic.Kind kind) {
    return switch (kind) {
      case ROWS, COUNT -> Vector.repeat(Type.BIGINT, count, 1);
      case SUM -> Vector.repeat(Statistic.SUM_TYPE, new BigDecimal(sum), 1);
      case MIN, MAX ->
          new LongVector(
              column.type(),
              new long[] {kind == Statistic.Kind.MIN ? min : max},
              count == 0 ? new long[] {1} : null,
              1);
    };
  }

  private void computePlain(ColumnChunk.Plain chunk, int rows) {
    count = rows - column.plainNulls().sum(rows).longValue();
    min = chunk.values().min();
    max = chunk.values().max();
    if (wanted.contains(Statistic.Kind.SUM)) {
      // A NULL row is stored as the minimum.
      BigInteger ofNulls = BigInteger.valueOf(min).multiply(BigInteger.valueOf(rows - count));
      sum = column.plainValues().sum(rows).subtract(ofNulls);
    }
  }

  private void computeCoded(int rows) {
    FlatVector entries = column.dictionary();
    PackedIntegers bounds = column.codes().packed();
    int first = (int) bounds.min();
    int span = (int) bounds.max() - first + 1;
    shift = span <= FEW_CODES ? 2 : 0;
    counters = counters.length < span << shift ? new int[span << shift] : counters;
    boolean onlyBounds =
        !wanted.contains(Statistic.Kind.COUNT) && !wanted.contains(Statistic.Kind.SUM);
    int[] extremes = onlyBounds ? extremes((LongVector) entries, first, span) : null;
    Arrays.fill(counters, 0, span << shift, 0);
    PackedReader reader = column.codes();
    for (int row = 0; row < rows && !allOccur(extremes); row += STEP) {
      int size = Math.min(STEP, rows - row);
      reader.distances(row, size, codes);
      tally(codes, size, shift, counters);
    }
    total(entries, first, span);
  }

  /** The least and the greatest of some entries. Once both occur, no other row matters. */
  private static int[] extremes(LongVector entries, int first, int span) {
    int least = -1;
    int most = -1;
    long[] values = entries.values();
    for (int i = 0; i < span; i++) {
      if (!entries.isNull(first + i)) {
        least = least < 0 || values[first + i] < values[first + least] ? i : least;
        most = most < 0 || values[first + i] > values[first + most] ? i : most;
      }
    }
    return least < 0 ? new int[0] : new int[] {least, most};
  }

  private boolean allOccur(int @Nullable [] some) {
    return some != null && Arrays.stream(some).allMatch(code -> occurrences(code) > 0);
  }

  private static void tally(int[] codes, int size, int shift, int[] counters) {
    int turns = (1 << shift) - 1;
    for (int i = 0; i < size; i++) {
      counters[(codes[i] << shift) + (i & turns)]++;
    }
  }

  private int occurrences(int code) {
    int total = 0;
    for (int at = code << shift; at < (code + 1) << shift; at++) {
      total += counters[at];
    }
    return total;
  }

  private void total(FlatVector entries, int first, int span) {
    long[] values = entries instanceof LongVector longs ? longs.values() : null;
    long uppers = 0;
    long lowers = 0;
    count = 0;
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
    for (int i = 0; i < span; i++) {
      int times = occurrences(i);
      if (times > 0 && !entries.isNull(first + i)) {
        long value = values == null ? 0 : values[first + i];
        count += times;
        uppers += times * (value >> Integer.SIZE);
        lowers += times * (value & 0xFFFF_FFFFL);
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    sum = BigInteger.valueOf(uppers).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(lowers));
  }
}
