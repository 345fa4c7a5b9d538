package io.cuboid.columnar.segment;

import java.util.stream.Stream;

/**
 * One integer for each row, stored as its distance from {@code min} (frame-of-reference encoding).
 * When all are equal, nothing is stored. Narrow codes are stored in both forms, because each suits
 * one kind of access.
 *
 * @param slices one bitmap for each bit, lowest first, so that a filter tests 64 rows at a time
 * @param aligned each row's bits together, so that one read fetches a row that passed
 */
public record PackedIntegers(long min, long max, Block slices, Block aligned) {
  static final int MAX_SLICED_BITS = 8;
  static final int MIN_ALIGNED_BITS = 3;

  /** Spare bytes after the aligned form, which let a reader fetch any width as one long. */
  static final int PADDING = Long.BYTES;

  static final PackedIntegers ZEROS = bounds(0, 0);

  /** Integers of which only the bounds are kept. */
  static PackedIntegers bounds(long min, long max) {
    return new PackedIntegers(min, max, Block.ABSENT, Block.ABSENT);
  }

  static int bitsFor(long min, long max) {
    return Long.SIZE - Long.numberOfLeadingZeros(max - min);
  }

  static int bytesFor(int bits) {
    return (bits + 7) / 8;
  }

  /** The length of the aligned form with so many bits from one row to the next. */
  static int alignedBytes(int stride, int rows) {
    return (int) (((long) stride * rows + 7) / Byte.SIZE) + PADDING;
  }

  /** The bits from one row to the next in the aligned form: whole bytes, unless it is too short. */
  int stride(int rows) {
    int whole = Byte.SIZE * bytesFor(bits());
    return aligned.length() < alignedBytes(whole, rows) ? bits() : whole;
  }

  public int bits() {
    return bitsFor(min, max);
  }

  Stream<Block> blocks() {
    return Stream.of(slices, aligned);
  }

  public boolean isSliced() {
    return bits() == 0 || slices.length() > 0;
  }
}
