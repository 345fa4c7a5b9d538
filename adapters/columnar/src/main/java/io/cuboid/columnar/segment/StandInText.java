package io.cuboid.columnar.segment;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import org.jspecify.annotations.Nullable;

/**
 * Text that stands in for values of which only the length matters. It comes from a dictionary with
 * one entry for each length, so an expression is evaluated once for each of those.
 */
final class StandInText {
  private static final int LENGTHS = 1 << 10;

  /** Each entry has as many zero bytes as its code, and after them comes NULL. */
  private static final BytesVector ENTRIES = entries();

  /** For columns without NULLs, which spares their readers the test. */
  private static final BytesVector WITHOUT_NULL =
      new BytesVector(Type.VARCHAR, ENTRIES.data(), ENTRIES.offsets(), null, LENGTHS);

  private StandInText() {}

  /** Turns lengths into codes, in place. Returns null if one is too long to have an entry. */
  static @Nullable DictionaryVector of(int[] lengths, long @Nullable [] nulls, int count) {
    int bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= lengths[i];
    }
    if (bits >= LENGTHS) {
      return null;
    }
    for (int i = 0; nulls != null && i < count; i++) {
      int isNull = (int) (nulls[i >>> 6] >>> i) & 1;
      lengths[i] += isNull * (LENGTHS - lengths[i]);
    }
    return new DictionaryVector(lengths, nulls == null ? WITHOUT_NULL : ENTRIES, count);
  }

  private static BytesVector entries() {
    int[] offsets = new int[LENGTHS + 2];
    for (int length = 0; length <= LENGTHS; length++) {
      offsets[length + 1] = offsets[length] + length % LENGTHS;
    }
    long[] nulls = Bitmaps.allocate(LENGTHS + 1);
    Bitmaps.set(nulls, LENGTHS);
    return new BytesVector(Type.VARCHAR, new byte[offsets[LENGTHS]], offsets, nulls, LENGTHS + 1);
  }
}
