package io.cuboid.columnar.segment;

import java.util.List;
import java.util.stream.Stream;

/** What a {@link ColumnChunk.Plain} stores besides its packed integers. */
public sealed interface Encoding {
  /** The size of each page of text but the last. */
  int PAGE_BYTES = 1 << 16;

  Encoding NONE = new None();

  Stream<Block> blocks();

  /** Nothing: the chunk holds numbers, or text without any bytes. */
  record None() implements Encoding {
    @Override
    public Stream<Block> blocks() {
      return Stream.empty();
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
