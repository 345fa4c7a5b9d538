package io.cuboid.columnar.segment;

import java.util.List;
import java.util.stream.Stream;

/** What a {@link ColumnChunk.Plain} stores besides its packed integers. */
public sealed interface Encoding {
  /** The size of each page of text but the last. */
  int PAGE_BYTES = 1 << 16;

  Encoding NONE = new None();

  Stream<Block> blocks();

  /** Nothing: the chunk holds numbers as they are, or text without any bytes. */
  record None() implements Encoding {
    @Override
    public Stream<Block> blocks() {
      return Stream.empty();
    }
  }

  /**
   * Numbers as smaller integers. An exact one is the chunk's minimum plus its integer times the
   * factor, and a double is its integer divided by the factor.
   */
  record Scaled(long factor, PackedIntegers integers) implements Encoding {
    static double toDouble(long integer, long factor) {
      return (double) integer / (double) factor;
    }

    @Override
    public Stream<Block> blocks() {
      return integers.blocks();
    }
  }

  /**
   * Numbers of which neighbours are often equal.
   *
   * @param starts 1 for each row that starts a run
   * @param values one for each of the {@code count} runs
   */
  record Runs(PackedIntegers starts, int count, PackedIntegers values) implements Encoding {
    @Override
    public Stream<Block> blocks() {
      return Stream.concat(starts.blocks(), values.blocks());
    }
  }

  /**
   * Text of which each value is compressed by itself, so that any one can be fetched.
   *
   * @param bytes the length of all values together, uncompressed
   * @param symbols the {@link SymbolTable}, or absent if the values are stored as they are
   * @param starts for each value, and for the end of the last, its position in the pages less its
   *     {@link #expectedStart}
   * @param pages the stored values end to end
   */
  record Text(int bytes, Block symbols, PackedIntegers starts, List<Block> pages)
      implements Encoding {
    private static final int FRACTION_BITS = 16;

    /** The average stored length of a value, in fixed point. */
    static long slope(List<Block> pages, int rows) {
      return (pages.stream().mapToLong(Block::length).sum() << FRACTION_BITS) / rows;
    }

    /** Where a value would start if all had the average length. */
    static int expectedStart(long slope, int row) {
      return (int) ((slope * row) >>> FRACTION_BITS);
    }

    @Override
    public Stream<Block> blocks() {
      return Stream.of(Stream.of(symbols), starts.blocks(), pages.stream()).flatMap(some -> some);
    }
  }

  /** Text end to end, cut into pages that are each compressed: long values, and all of format 1. */
  record ZlibText(List<Block> pages) implements Encoding {
    @Override
    public Stream<Block> blocks() {
      return pages.stream();
    }
  }
}
