package io.cuboid.columnar.segment;

import io.cuboid.spi.vector.Bitmaps;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fetches chosen rows of packed integers, reading each form only once it is needed. */
public final class PackedReader {
  /**
   * Reading one row's bit from a slice costs about as much as streaming this many bytes from
   * memory.
   */
  private static final int SPARSE = 4;

  private final boolean ascending;
  private final Unpacker decoder = new Unpacker();
  private int[] narrow = {};
  private final BlockReader.Scratch scratch = new BlockReader.Scratch();
  private final long[][] slices = new long[PackedIntegers.MAX_SLICED_BITS][0];
  private @Nullable BlockReader access;
  private PackedIntegers packed = PackedIntegers.ZEROS;
  private int words;
  private int stride;
  private boolean slicesLoaded;
  private @Nullable ByteBuffer aligned;

  /** Unless {@code ascending}, rows may be asked for in any order and more than once. */
  PackedReader(boolean ascending) {
    this.ascending = ascending;
  }

  void moveTo(BlockReader access, PackedIntegers packed, int rows) {
    this.access = access;
    this.packed = packed;
    words = Bitmaps.words(rows);
    stride = packed.stride(rows);
    slicesLoaded = false;
    aligned = null;
  }

  public PackedIntegers packed() {
    return packed;
  }

  /** One bitmap for each bit of the rows' distances from the minimum. */
  public long[][] slices() {
    if (!slicesLoaded && packed.bits() > 0) {
      var stored = read(packed.slices()).asLongBuffer();
      for (int bit = 0; bit < packed.bits(); bit++) {
        if (slices[bit].length < words) {
          slices[bit] = new long[words];
        }
        stored.get(slices[bit], 0, words);
      }
      slicesLoaded = true;
      aligned = null;
    }
    return slices;
  }

  /** Fetches integers that are known to fit an {@code int}, such as codes and lengths. */
  public void gather(int[] rows, int count, int[] into) {
    distances(rows, count, into);
    int min = (int) packed.min();
    for (int i = 0; min != 0 && i < count; i++) {
      into[i] += min;
    }
  }

  void gather(int[] rows, int count, long[] into) {
    int bits = packed.bits();
    if (bits <= Integer.SIZE) {
      narrow = narrow.length < count ? new int[count] : narrow;
      distances(rows, count, narrow);
      widen(narrow, count, packed.min(), into);
    } else {
      decoder.gatherWide(aligned(), stride, packed.min(), rows, count, into);
    }
  }

  /** Fetches flags, 0 or 1, as a bitmap; none when all of the chunk's are 0. */
  long @Nullable [] gatherFlags(int[] rows, int count) {
    if (packed.bits() > 0) {
      return Bitmaps.select(slices()[0], rows, count);
    }
    return constantFlags(count);
  }

  /** The same for all rows. */
  long @Nullable [] allFlags(int rows) {
    return packed.bits() > 0 ? Arrays.copyOf(slices()[0], words) : constantFlags(rows);
  }

  private long @Nullable [] constantFlags(int count) {
    if (packed.min() == 0) {
      return null;
    }
    long[] all = Bitmaps.allocate(count);
    Bitmaps.fill(all, count);
    return all;
  }

  /** The sum of all the chunk's rows, of which there are {@code rows}. */
  public BigInteger sum(int rows) {
    int bits = packed.bits();
    BigInteger sum = BigInteger.valueOf(packed.min()).multiply(BigInteger.valueOf(rows));
    if (bits < PackedIntegers.MIN_ALIGNED_BITS) {
      return sum.add(BigInteger.valueOf(Unpacker.sumSlices(slices(), bits, words)));
    }
    return sum.add(Unpacker.sum(aligned(), stride, rows));
  }

  /**
   * Fetches the distances from the minimum, of up to 32 bits, of neighbouring rows. The first is a
   * multiple of eight.
   */
  public void distances(int first, int count, int[] into) {
    if (packed.bits() < PackedIntegers.MIN_ALIGNED_BITS) {
      decoder.spreadRun(slices(), packed.bits(), first, count, into);
    } else {
      decoder.readRun(aligned(), stride, first, count, into);
    }
  }

  /** Fetches distances from the minimum, of up to 32 bits. */
  private void distances(int[] rows, int count, int[] into) {
    int bits = packed.bits();
    if (bits == 0 || count == 0) {
      Arrays.fill(into, 0, count, 0);
      return;
    }
    int span = ascending ? rows[count - 1] - rows[0] + 1 : Integer.MAX_VALUE;
    if (span == count && bits < PackedIntegers.MIN_ALIGNED_BITS && rows[0] % Byte.SIZE == 0) {
      decoder.spreadRun(slices(), bits, rows[0], count, into);
      return;
    }
    // Slices that a filter has read are in the cache, so for few rows they beat going to memory.
    if (bits < PackedIntegers.MIN_ALIGNED_BITS
        || (slicesLoaded && (long) count * bits * SPARSE < span)) {
      decoder.gatherBits(slices(), bits, rows, count, into);
    } else if (span == count) {
      decoder.readRun(aligned(), stride, rows[0], count, into);
    } else {
      decoder.gather(aligned(), stride, rows, count, into);
    }
  }

  private static void widen(int[] distances, int count, long min, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = min + Integer.toUnsignedLong(distances[i]);
    }
  }

  private ByteBuffer aligned() {
    if (aligned == null) {
      aligned = read(packed.aligned());
    }
    return aligned;
  }

  private ByteBuffer read(Block block) {
    return Objects.requireNonNull(access).read(block, scratch);
  }
}
