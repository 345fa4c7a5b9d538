package io.cuboid.columnar.segment;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's reader of one column's dictionary. A small dictionary is decoded whole when it is
 * first used. From a large one, single entries are fetched until the scan proves to read more rows
 * than it has entries, and for good if the heap has no room for it.
 */
final class DictionaryReader implements AutoCloseable {
  /** A scan is judged once it has read one row for every so many entries. */
  private static final int ENTRIES_PER_TRIAL_ROW = 16;

  private final int slot;
  private final long maxBytes;
  private final PlainReader entries;
  private @Nullable BlockReader access;
  private boolean entriesInPlace;
  private @Nullable FlatVector whole;

  // Of the current segment.
  private long rowsScanned;
  private long rowsRead;

  /** A large dictionary is decoded whole only if that takes at most {@code maxBytes}. */
  DictionaryReader(int slot, Type type, long maxBytes) {
    this.slot = slot;
    this.maxBytes = maxBytes;
    entries = new PlainReader(type, false);
  }

  /** Moves to a row group of so many rows. */
  void moveTo(BlockReader next, int rows) {
    if (access != next) {
      access = next;
      entriesInPlace = false;
      whole = null;
      rowsScanned = 0;
      rowsRead = 0;
    }
    rowsScanned += rows;
  }

  SegmentFooter.Dictionary stored() {
    return access().segment().footer().dictionaries().get(slot);
  }

  FlatVector whole() {
    if (whole == null) {
      whole = access().dictionary(slot, () -> entries().readAll());
    }
    return whole;
  }

  /** The values of some codes, valid until the next read. */
  Vector read(int[] codes, int count) {
    rowsRead += count;
    return whole != null || paysToDecode()
        ? new DictionaryVector(codes, whole(), count)
        : entries().read(codes, count);
  }

  /** The entries as they are stored, whose rows are the codes. */
  PlainReader entries() {
    if (!entriesInPlace) {
      // Entries are fetched from all over a large dictionary, which no few buffers could serve.
      BlockReader from = stored().isLarge() ? new BlockReader(access().segment(), false) : access();
      entries.moveTo(from, stored().entries(), stored().size());
      entriesInPlace = true;
    }
    return entries;
  }

  private boolean paysToDecode() {
    SegmentFooter.Dictionary stored = stored();
    if (!stored.isLarge()) {
      return true;
    }
    if (stored.decodedBytes() > maxBytes || rowsRead * ENTRIES_PER_TRIAL_ROW < stored.size()) {
      return false;
    }
    Segment segment = access().segment();
    return segment.holdsDictionary(slot)
        || rowsRead * segment.footer().rows() >= stored.size() * rowsScanned;
  }

  private BlockReader access() {
    return Objects.requireNonNull(access);
  }

  @Override
  public void close() {
    entries.close();
  }
}
