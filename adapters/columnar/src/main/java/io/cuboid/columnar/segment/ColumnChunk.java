package io.cuboid.columnar.segment;

import java.util.stream.Stream;

/** One column of one row group. */
public sealed interface ColumnChunk {
  Stream<Block> blocks();

  default long bytes() {
    return blocks().mapToLong(Block::length).sum();
  }

  /** Positions in the column's dictionary, which spans the segment and holds NULL as an entry. */
  record Coded(PackedIntegers codes) implements ColumnChunk {
    @Override
    public Stream<Block> blocks() {
      return codes.blocks();
    }
  }

  /**
   * The values themselves.
   *
   * @param nulls 1 for each NULL row
   * @param values integers; doubles as integers of the same order; the low halves of wide decimals;
   *     the lengths of text and bytes. Only their bounds if the encoding holds the numbers
   * @param highs the high halves of wide decimals; for {@link Encoding.Text}, how many more bytes
   *     than characters each text has; otherwise zeros
   */
  record Plain(PackedIntegers nulls, PackedIntegers values, PackedIntegers highs, Encoding encoding)
      implements ColumnChunk {
    static final Plain ALL_NULL = new Plain(PackedIntegers.bounds(1, 1), PackedIntegers.ZEROS);

    Plain(PackedIntegers nulls, PackedIntegers values) {
      this(nulls, values, PackedIntegers.ZEROS, Encoding.NONE);
    }

    /** Turns a double's bits into an integer of the same order, and back. */
    static long flipNegative(long bits) {
      return bits ^ ((bits >> 63) & Long.MAX_VALUE);
    }

    @Override
    public Stream<Block> blocks() {
      return Stream.concat(
          Stream.of(nulls, values, highs).flatMap(PackedIntegers::blocks), encoding.blocks());
    }
  }
}
