package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sum, in 128 bits, and the count of integers or decimals. A sum is a long that may wrap
 * around, plus the number of times it has. The array of those numbers is allocated at the first
 * wrap.
 */
final class ExactSumAccumulator implements Accumulator {
  static final Factory FACTORY = (inputs, cells) -> new ExactSumAccumulator(cells);
  private static final Type UNSCALED = Type.decimal(Type.MAX_DIGITS, 0);
  private static final BigInteger TOO_LARGE = BigInteger.TEN.pow(Type.MAX_DIGITS);
  private static final long EXACT_IN_DOUBLE = 1L << 53;
  private static final int EXACT_POWERS_OF_TEN = 22;

  /** Half a long's range, which leaves ample room for the rounding of the bound, a double. */
  private static final double SAFE_SUM_BOUND = 0x1p62;

  private final GroupCells cells;

  /** Of the sum, which the count follows. */
  private final int offset;

  private long @Nullable [] wraps;

  /**
   * An upper bound on every sum's absolute value. While it is small, adding needs no overflow
   * check.
   */
  private double sumBound;

  private ExactSumAccumulator(GroupCells cells) {
    this.cells = cells;
    offset = cells.allot(2);
  }

  static Aggregator sum(AggregateCall call) {
    return new Aggregator(
        AggregateState.of(FACTORY, call), (states, cancellation) -> sums(states, call.type()));
  }

  static Aggregator average(AggregateCall call) {
    int scale = call.arguments().get(0).type().scale();
    return new Aggregator(
        AggregateState.of(FACTORY, call), (states, cancellation) -> averages(states, scale));
  }

  @Override
  public void grow(int groups) {
    cells.grow(groups);
    wraps = wraps == null ? null : Arrays.copyOf(wraps, groups);
  }

  @Override
  public void add(int[] groups, Batch rows) {
    Vector given = rows.column(0);
    Vector column = given.type().layout() == Layout.WIDE ? given.flatten() : given;
    int size = rows.size();
    if (column instanceof WideVector wide && !fitsLongs(wide)) {
      for (int row = 0; row < size; row++) {
        addWide(groups[row], wide.highs()[row], wide.lows()[row], 1);
      }
      return;
    }
    long[] values = column instanceof WideVector wide ? wide.lows() : cells.buffer().longs(column);
    sumBound += (double) size * magnitude(values, size);
    if (sumBound < SAFE_SUM_BOUND) {
      addUnchecked(groups, values, size);
      return;
    }
    for (int row = 0; row < size; row++) {
      addWide(groups[row], values[row] >> 63, values[row], 1);
    }
  }

  private static boolean fitsLongs(WideVector wide) {
    long[] highs = wide.highs();
    long[] lows = wide.lows();
    long excess = 0;
    for (int row = 0, size = wide.size(); row < size; row++) {
      excess |= highs[row] ^ (lows[row] >> 63);
    }
    return excess == 0;
  }

  /** An upper bound on the absolute value of the first {@code size} values. */
  private static double magnitude(long[] values, int size) {
    long bits = 0;
    for (int row = 0; row < size; row++) {
      bits |= values[row] ^ (values[row] >> 63);
    }
    return (double) bits + 1;
  }

  private void addUnchecked(int[] groups, long[] values, int size) {
    long[] words = cells.words();
    int width = cells.width();
    for (int row = 0; row < size; row++) {
      int at = width * groups[row] + offset;
      words[at] += values[row];
      words[at + 1]++;
    }
  }

  @Override
  public void addToFirst(int[] zeros, Batch rows) {
    if (rows.column(0).type().layout() == Layout.WIDE) {
      add(zeros, rows);
      return;
    }
    // The upper halves cannot overflow, and the wrapped total then gives the sum of the lower ones.
    long[] values = ((LongVector) Vectors.values(rows.column(0))).values();
    int[] positions = Vectors.positions(rows.column(0));
    long uppers = 0;
    long total = 0;
    for (int row = 0, size = rows.size(); row < size; row++) {
      long value = values[positions[row]];
      uppers += value >> 32;
      total += value;
    }
    addWide(0, uppers >> 32, uppers << 32, rows.size());
    addWide(0, 0, total - (uppers << 32), 0);
  }

  @Override
  public void merge(int[] groups, Batch states) {
    WideVector partSums = (WideVector) states.column(0).flatten();
    long[] partCounts = Vectors.longs(states.column(1));
    for (int row = 0; row < states.size(); row++) {
      addWide(groups[row], partSums.highs()[row], partSums.lows()[row], partCounts[row]);
    }
  }

  @Override
  public Batch states(int from, int to) {
    int size = to - from;
    long[] highs = new long[size];
    long[] lows = cells.column(offset, from, to);
    for (int i = 0; i < size; i++) {
      highs[i] = wraps == null ? lows[i] >> 63 : checkedSum(wraps[from + i], lows[i] >> 63);
    }
    return Batches.of(
        new WideVector(UNSCALED, highs, lows, null, size),
        new LongVector(Type.BIGINT, cells.column(offset + 1, from, to), null, size));
  }

  @Override
  public long retainedBytes() {
    return 16L * cells.capacity() + (wraps == null ? 0 : 8L * wraps.length);
  }

  private void addWide(int group, long high, long low, long count) {
    long[] words = cells.words();
    int at = cells.width() * group + offset;
    long before = words[at];
    long after = before + low;
    sumBound += Math.abs((double) low);
    words[at] = after;
    words[at + 1] += count;
    if (high != low >> 63) {
      addWraps(group, checkedSum(high, low >>> 63));
    }
    if (((before ^ after) & (low ^ after)) < 0) {
      addWraps(group, low < 0 ? -1 : 1);
    }
  }

  private void addWraps(int group, long count) {
    if (wraps == null) {
      wraps = new long[cells.capacity()];
    }
    wraps[group] = checkedSum(wraps[group], count);
  }

  private static long checkedSum(long a, long b) {
    try {
      return Math.addExact(a, b);
    } catch (ArithmeticException e) {
      throw SqlState.OUT_OF_RANGE.error("A sum is out of range: it has more than 38 digits", e);
    }
  }

  private static FlatVector sums(Batch states, Type type) {
    WideVector sums = (WideVector) states.column(0);
    boolean wide = type.layout() == Layout.WIDE;
    for (int row = 0; row < states.size(); row++) {
      if (!sums.fitsLong(row) && (!wide || sums.unscaled(row).abs().compareTo(TOO_LARGE) >= 0)) {
        String value = new BigDecimal(sums.unscaled(row), type.scale()).toPlainString();
        throw SqlState.OUT_OF_RANGE.error("The sum " + value + " is out of range for " + type);
      }
    }
    long[] nulls = nullWhereZero(states.column(1));
    return wide
        ? new WideVector(type, sums.highs(), sums.lows(), nulls, states.size())
        : new LongVector(type, sums.lows(), nulls, states.size());
  }

  /** The sum rounds to a double once, as a cast would round it, and is then divided. */
  private static FlatVector averages(Batch states, int scale) {
    WideVector sums = (WideVector) states.column(0);
    long[] counts = Vectors.longs(states.column(1));
    double unit = BigDecimal.TEN.pow(scale).doubleValue();
    double[] averages = new double[states.size()];
    for (int row = 0; row < averages.length; row++) {
      long low = sums.lows()[row];
      boolean exact =
          sums.fitsLong(row)
              && low > -EXACT_IN_DOUBLE
              && low < EXACT_IN_DOUBLE
              && scale <= EXACT_POWERS_OF_TEN;
      double sum =
          exact ? (double) low / unit : new BigDecimal(sums.unscaled(row), scale).doubleValue();
      averages[row] = sum / (double) counts[row];
    }
    return new DoubleVector(
        Type.DOUBLE, averages, nullWhereZero(states.column(1)), averages.length);
  }

  /** The NULLs of a result that needs at least one row. */
  static long @Nullable [] nullWhereZero(Vector countColumn) {
    long[] counts = Vectors.longs(countColumn);
    long[] nulls = null;
    for (int row = 0; row < countColumn.size(); row++) {
      if (counts[row] == 0) {
        nulls = nulls != null ? nulls : Bitmaps.allocate(countColumn.size());
        Bitmaps.set(nulls, row);
      }
    }
    return nulls;
  }
}
