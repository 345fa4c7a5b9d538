package io.cuboid.columnar.segment;

import java.util.List;
import java.util.stream.Stream;

/** A segment's table of contents, with one dictionary, maybe empty, for each column. */
public record SegmentFooter(int version, List<Dictionary> dictionaries, List<RowGroup> rowGroups) {
  long rows() {
    return rowGroups.stream().mapToLong(RowGroup::rows).sum();
  }

  Stream<Block> blocks() {
    return Stream.concat(
            dictionaries.stream().map(Dictionary::entries),
            rowGroups.stream().flatMap(group -> group.chunks().stream()))
        .flatMap(ColumnChunk::blocks);
  }

  /** Where a chunk's values are: in itself, or in the dictionary of its slot. */
  ColumnChunk.Plain valuesOf(ColumnChunk chunk, int slot) {
    return chunk instanceof ColumnChunk.Plain plain ? plain : dictionaries.get(slot).entries();
  }

  /** Integers whose bounds hold for a column's values in a row group. */
  public PackedIntegers bounds(RowGroup group, int slot) {
    return valuesOf(group.chunk(slot), slot).values();
  }

  /** A column's distinct values, in the order in which they first occur. */
  public record Dictionary(int size, ColumnChunk.Plain entries) {
    static final int MAX_SMALL_ENTRIES = 1 << 16;
    static final int MAX_SMALL_TEXT_BYTES = 4 << 20;

    /** Whether it is too large to decode for just any query. Only one of text can be. */
    boolean isLarge() {
      return size > MAX_SMALL_ENTRIES || textBytes() > MAX_SMALL_TEXT_BYTES;
    }

    /** The heap that a large one takes once decoded. */
    long decodedBytes() {
      return textBytes() + (long) Integer.BYTES * size;
    }

    private int textBytes() {
      return entries.encoding() instanceof Encoding.Text text ? text.bytes() : 0;
    }
  }

  /** The unit of skipping and of parallel work, with one chunk for each column. */
  public record RowGroup(int rows, List<ColumnChunk> chunks) {
    /** The chunk in a slot, which is all NULL if its column was added after the segment. */
    ColumnChunk chunk(int slot) {
      return slot < chunks.size() ? chunks.get(slot) : ColumnChunk.Plain.ALL_NULL;
    }
  }
}
