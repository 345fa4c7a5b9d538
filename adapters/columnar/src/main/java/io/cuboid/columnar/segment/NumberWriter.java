package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.PackedIntegers.ZEROS;

import io.cuboid.columnar.segment.PackedWriter.Values;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes longs and doubles in the smallest {@link Encoding}. */
final class NumberWriter {
  /** An encoding takes time to decode, so it must save this many bits for each row. */
  private static final int MIN_SAVED_BITS = 6;

  /** Up to this, both a factor and an integer are exact as doubles. */
  private static final long MAX_EXACT = 1_000_000_000_000_000L;

  private final PackedWriter packer;

  /** A chunk's numbers as {@link Encoding.Scaled} has them. */
  private record Scaling(long factor, long[] integers) {}

  NumberWriter(PackedWriter packer) {
    this.packer = packer;
  }

  /** The values of a vector of longs or doubles, as integers that keep every bit. */
  static long[] integers(FlatVector vector) {
    if (vector instanceof DoubleVector doubles) {
      long[] bits = new long[vector.size()];
      Arrays.setAll(
          bits,
          row -> ColumnChunk.Plain.flipNegative(Double.doubleToRawLongBits(doubles.values()[row])));
      return bits;
    }
    return ((LongVector) vector).values();
  }

  ColumnChunk.Plain write(FlatVector vector, PackedIntegers nullFlags) throws IOException {
    int rows = vector.size();
    long[] nulls = vector.nulls();
    long[] values = integers(vector);
    PackedIntegers bounds = packer.bounds(Values.of(values), nulls, rows);
    int bits = bounds.bits();
    if (bits > MIN_SAVED_BITS) {
      Scaling scaling =
          vector instanceof DoubleVector doubles
              ? asDecimals(doubles)
              : byCommonDivisor(values, nulls, rows, bounds);
      int scaledBits =
          scaling == null ? bits : packer.bounds(Values.of(scaling.integers()), nulls, rows).bits();
      double runBits = 1 + (double) bits * changes(values, rows) / rows;
      // Runs are the slowest to decode, so they must also halve the size.
      if (runBits <= Math.min(bits - MIN_SAVED_BITS, scaledBits / 2.0)) {
        return new ColumnChunk.Plain(
            nullFlags, bounds, ZEROS, runs(values, nulls, rows, bounds.min()));
      }
      if (scaling != null && scaledBits <= bits - MIN_SAVED_BITS) {
        PackedIntegers integers = packer.pack(Values.of(scaling.integers()), nulls, rows);
        return new ColumnChunk.Plain(
            nullFlags, bounds, ZEROS, new Encoding.Scaled(scaling.factor(), integers));
      }
    }
    return new ColumnChunk.Plain(nullFlags, packer.pack(Values.of(values), nulls, rows));
  }

  /** Timestamps in whole seconds, or prices in whole units, have a large divisor. */
  private static @Nullable Scaling byCommonDivisor(
      long[] values, long @Nullable [] nulls, int rows, PackedIntegers bounds) {
    long min = bounds.min();
    long divisor = bounds.max() - min;
    for (int row = 0; row < rows && divisor > 1; row++) {
      for (long rest = Bitmaps.get(nulls, row) ? 0 : (values[row] - min) % divisor; rest != 0; ) {
        long smaller = divisor % rest;
        divisor = rest;
        rest = smaller;
      }
    }
    // It is negative if the range overflows.
    if (divisor <= 1) {
      return null;
    }
    long factor = divisor;
    long[] quotients = new long[rows];
    Arrays.setAll(quotients, row -> (values[row] - min) / factor);
    return new Scaling(factor, quotients);
  }

  /** Most doubles were once written with a few decimal places. */
  private static @Nullable Scaling asDecimals(DoubleVector doubles) {
    long[] integers = new long[doubles.size()];
    long factor = 1;
    for (int row = 0; row < integers.length; ) {
      double value = doubles.isNull(row) ? 0 : doubles.values()[row];
      double scaled = Math.rint(value * (double) factor);
      if (!(Math.abs(scaled) <= MAX_EXACT) || factor > MAX_EXACT) {
        return null;
      }
      integers[row] = (long) scaled;
      if (Double.doubleToRawLongBits(Encoding.Scaled.toDouble(integers[row], factor))
          == Double.doubleToRawLongBits(value)) {
        row++;
      } else {
        factor *= 10;
        row = 0;
      }
    }
    return new Scaling(factor, integers);
  }

  private static int changes(long[] values, int rows) {
    int changes = 1;
    for (int row = 1; row < rows; row++) {
      long differs = values[row] ^ values[row - 1];
      changes += (int) ((differs | -differs) >>> 63);
    }
    return changes;
  }

  /** A NULL row continues the run before it. */
  private Encoding runs(long[] values, long @Nullable [] nulls, int rows, long min)
      throws IOException {
    long[] starts = new long[rows];
    long[] runValues = new long[rows];
    int runs = 0;
    for (int row = 0; row < rows; row++) {
      boolean isNull = Bitmaps.get(nulls, row);
      if (runs == 0 || (!isNull && values[row] != runValues[runs - 1])) {
        starts[row] = 1;
        runValues[runs++] = isNull ? min : values[row];
      }
    }
    return new Encoding.Runs(
        packer.pack(Values.of(starts), null, rows),
        runs,
        packer.pack(Values.of(runValues), null, runs));
  }
}
