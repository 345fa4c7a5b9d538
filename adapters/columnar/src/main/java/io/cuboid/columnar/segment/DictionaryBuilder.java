package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.SegmentFooter.Dictionary.MAX_SMALL_ENTRIES;
import static io.cuboid.columnar.segment.SegmentFooter.Dictionary.MAX_SMALL_TEXT_BYTES;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.VectorBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One column's dictionary while its segment is written. Codes are handed out in order of first
 * appearance, so each row group can go to disk at once, and clustered values get narrow codes.
 */
final class DictionaryBuilder {

  private static final int ALWAYS_WORTHWHILE_ENTRIES = 256;

  /** Fewer rows than this do not tell whether rare repeats will grow into frequent ones. */
  private static final int ROWS_TO_FORECAST = 1 << 16;

  /** The rows whose entries are brought into the cache together. */
  private static final int PREFETCH_ROWS = 256;

  private static final long MIX = 0x9E37_79B9_7F4A_7C15L;
  private static final int SLOTS_PER_KEY = 2;
  private static final int FREE = -1;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Text of up to this many bytes fits its key together with its length. */
  private static final int MAX_INLINE_BYTES = 7;

  private final VectorBuilder entries;
  private FlatVector view;
  private long[] keys = new long[16];
  private int[] slots = freeSlots(SLOTS_PER_KEY * keys.length);
  private int nullCode = FREE;
  private int usedEntries;
  private long rowsSeen;
  private long textBytes;

  /** Keeps the loads of {@link #prefetch} from being optimized away. */
  @SuppressWarnings("UnusedVariable")
  private long prefetched;

  DictionaryBuilder(Type type) {
    entries = new VectorBuilder(type, 0);
    view = entries.build();
  }

  /**
   * Writes a code for each row. Returns false if the values prove too varied for a dictionary,
   * which then takes no more.
   */
  boolean encode(FlatVector values, long[] codes) {

    rowsSeen += values.size();
    long limit = maxEntries(values instanceof BytesVector);
    long[] rowKeys =
        values instanceof BytesVector bytes ? keys(bytes, codes) : NumberWriter.integers(values);
    long[] nulls = values.nulls();
    BytesVector text = values instanceof BytesVector bytes ? bytes : null;
    for (int row = 0, size = values.size(); row < size; row++) {
      if (row % PREFETCH_ROWS == 0 && entries.size() > MAX_SMALL_ENTRIES / 4) {
        prefetch(rowKeys, row, Math.min(size, row + PREFETCH_ROWS));
      }
      boolean isNull = Bitmaps.get(nulls, row);
      int code = isNull ? nullCode : find(rowKeys[row], text, row);
      if (code == FREE) {
        code = isNull ? addNull(values, row) : addValue(values, row, rowKeys[row]);
        if (entries.size() > limit
            && (entries.size() > ALWAYS_WORTHWHILE_ENTRIES || textBytes > MAX_SMALL_TEXT_BYTES)) {
          return false;
        }
      }
      codes[row] = code;
    }
    usedEntries = entries.size();
    return true;
  }

  /**
   * The most entries that the rows so far repay. Numbers gain too little from a large dictionary.
   * Text gains once a quarter of its rows are repeats, and the share of repeats grows with the
   * rows, so less is asked of it early in a segment.
   */
  private long maxEntries(boolean isText) {
    if (!isText) {
      return Math.min(MAX_SMALL_ENTRIES, rowsSeen / 2);
    }
    double repeats =
        rowsSeen < ROWS_TO_FORECAST
            ? 0.5
            : Math.min(0.25, 0.5 * rowsSeen / SegmentWriter.FULL_ROWS);
    return (long) (rowsSeen * (1 - repeats));
  }

  /** Reads what looking up some keys will. These cache misses overlap, as the look-ups' cannot. */
  private void prefetch(long[] rowKeys, int from, int to) {
    long sum = 0;
    for (int row = from; row < to; row++) {
      sum += slots[home(rowKeys[row])];
    }
    int[] candidates = new int[to - from];
    for (int i = 0; i < candidates.length; i++) {
      candidates[i] = Math.max(0, slots[home(rowKeys[from + i])]);
      sum += keys[candidates[i]];
    }
    if (view instanceof BytesVector text) {
      text.prefetch(candidates, candidates.length);
    }
    prefetched = sum;
  }

  long retainedBytes() {
    return entries.retainedBytes()
        + (long) Long.BYTES * keys.length
        + (long) Integer.BYTES * slots.length;
  }

  /** The entries that encoded row groups refer to. */
  FlatVector entries() {
    return view instanceof BytesVector text
        ? new BytesVector(text.type(), text.data(), text.offsets(), text.nulls(), usedEntries)
        : view.select(IntStream.range(0, usedEntries).toArray(), usedEntries);
  }

  /** A hash key for each text: short text as its own bytes, and longer text as a negative hash. */
  private static long[] keys(BytesVector text, long[] keys) {
    byte[] data = text.data();
    int[] offsets = text.offsets();
    for (int row = 0; row < text.size(); row++) {
      int at = offsets[row];
      int length = offsets[row + 1] - at;
      long hash = 0;
      for (int left = length; left >= Long.BYTES; left -= Long.BYTES, at += Long.BYTES) {
        hash = Long.rotateLeft((hash ^ (long) WORDS.get(data, at)) * MIX, Integer.SIZE);
      }
      long tail = tail(data, at, length % Long.BYTES);
      keys[row] =
          length <= MAX_INLINE_BYTES
              ? tail | (long) length << (Long.SIZE - Byte.SIZE)
              : ((hash ^ tail) * MIX + length) | Long.MIN_VALUE;
    }
    return keys;
  }

  /** Fewer than eight bytes as an integer. */
  private static long tail(byte[] data, int at, int length) {
    if (data.length - at >= Long.BYTES) {
      return (long) WORDS.get(data, at) & ((1L << (Byte.SIZE * length)) - 1);
    }
    long tail = 0;
    for (int i = 0; i < length; i++) {
      tail |= (data[at + i] & 0xFFL) << (Byte.SIZE * i);
    }
    return tail;
  }

  private int find(long key, @Nullable BytesVector text, int row) {
    for (int slot = home(key); slots[slot] != FREE; slot = next(slot)) {
      int code = slots[slot];
      if (keys[code] == key
          && (key >= 0 || text == null || text.compare(row, (BytesVector) view, code) == 0)) {
        return code;
      }
    }
    return FREE;
  }

  private int addNull(FlatVector values, int row) {
    nullCode = add(values, row, 0);
    return nullCode;
  }

  private int addValue(FlatVector values, int row, long key) {
    int code = add(values, row, key);
    place(code);
    return code;
  }

  private int add(FlatVector values, int row, long key) {
    int code = entries.size();
    if (code == keys.length) {
      keys = Arrays.copyOf(keys, 2 * code);
      slots = freeSlots(SLOTS_PER_KEY * keys.length);
      IntStream.range(0, code).filter(old -> old != nullCode).forEach(this::place);
    }
    keys[code] = key;
    entries.appendRow(values, row);
    view = entries.build();
    if (values instanceof BytesVector text) {
      textBytes += text.length(row);
    }
    return code;
  }

  private void place(int code) {
    int slot = home(keys[code]);
    while (slots[slot] != FREE) {
      slot = next(slot);
    }
    slots[slot] = code;
  }

  private int home(long key) {
    return (int) (((key ^ (key >>> 32)) * MIX) >>> 40) & (slots.length - 1);
  }

  private int next(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  private static int[] freeSlots(int count) {
    int[] slots = new int[count];
    Arrays.fill(slots, FREE);
    return slots;
  }
}
