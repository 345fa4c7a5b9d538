package io.cuboid.engine.hash;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A hash table that numbers distinct rows of keys 0, 1, 2 and so on. NULL equals NULL here.
 *
 * <p>A slot holds the high half of a hash and a key's number, and the keys lie in columns. A batch
 * is looked up in rounds: every row finds a slot by its hash alone, then the keys are compared a
 * column at a time, and the rare row that differs goes on from the next slot.
 */
public final class KeyHashTable {
  /** The number of a row that is not in the table. */
  public static final int ABSENT = -1;

  /** How many of its own keys a table reads at a time, so that they stay in the cache. */
  public static final int KEYS_PER_STEP = 2048;

  private static final long HASH_BITS = 0xFFFF_FFFF_0000_0000L;
  private static final int SLOTS_THAT_STAY_IN_CACHE = 1 << 12;

  private final BatchBuilder builder;

  // Tables list their keys in the order of arrival, so no result depends on the seed.
  private final long seed = ThreadLocalRandom.current().nextLong();
  private final Lookup writer = new Lookup();
  private Batch keys;
  private long[] slots = new long[16];

  /** How many keys, from the first, have a slot. */
  private int indexed;

  public KeyHashTable(List<Type> types) {
    builder = new BatchBuilder(types, 0);
    keys = builder.build();
  }

  public int size() {
    return keys.size();
  }

  /** The keys so far, by number. */
  public Batch keys() {
    return keys;
  }

  public long retainedBytes() {
    return 8L * slots.length + builder.retainedBytes();
  }

  /** Makes room at once for more keys, which spares it growing in several steps. */
  public void expect(int count) {
    makeRoom(size() + count);
    builder.expect(count);
    keys = builder.build();
  }

  /** Writes each row's number into {@code numbers}, giving the next free ones to new keys. */
  public void insert(Batch rows, int[] numbers) {
    makeRoom(size() + rows.size());
    indexNewKeys();
    writer.hash(rows);
    writer.run(rows, numbers, true);
  }

  /** The same for rows that the caller has hashed, as it must then all the rows of this table. */
  public void insert(Batch rows, int[] hashes, int[] numbers) {
    makeRoom(size() + rows.size());
    writer.takeHashes(hashes, rows.size());
    writer.run(rows, numbers, true);
  }

  /**
   * Numbers the first {@code count} of {@code rows}, which are known to be new and all different.
   * They are hashed only if the table is ever searched.
   */
  public void addNew(Batch batch, int[] rows, int count) {
    builder.appendRows(batch, rows, count);
    keys = builder.build();
  }

  /** A way for one thread to search a table that no longer changes. */
  public synchronized Lookup lookup() {
    makeRoom(size());
    indexNewKeys();
    return new Lookup();
  }

  private void indexNewKeys() {
    while (indexed < size()) {
      int count = Math.min(size() - indexed, KEYS_PER_STEP);
      writer.hash(Batches.range(keys, indexed, indexed + count));
      for (int i = 0; i < count; i++) {
        place((writer.hashes[i] & HASH_BITS) | ++indexed, slots);
      }
    }
  }

  private static void place(long slot, long[] table) {
    int at = (int) (slot >>> shift(table.length));
    while (table[at] != 0) {
      at = (at + 1) & (table.length - 1);
    }
    table[at] = slot;
  }

  private void makeRoom(int count) {
    int length = slots.length;
    while (count > length / 8 * 5) {
      length *= 2;
    }
    if (length == slots.length) {
      return;
    }
    long[] larger = new long[length];
    for (long slot : slots) {
      if (slot != 0) {
        place(slot, larger);
      }
    }
    slots = larger;
  }

  private static int shift(int slotCount) {
    return Long.SIZE - Integer.numberOfTrailingZeros(slotCount);
  }

  /** One thread's buffers. */
  public final class Lookup {
    private final KeyHasher hasher = new KeyHasher(seed);
    private long[] hashes = {};
    private int[] places = {};
    private int[] pending = {};
    private int[] scratch = {};
    private boolean[] differs = {};

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads in prefetch.
    private long touched;

    /** Writes each row's number, or {@link #ABSENT}. */
    public void find(Batch rows, int[] numbers) {
      hash(rows);
      run(rows, numbers, false);
    }

    private void hash(Batch rows) {
      reserve(rows.size());
      hasher.hash(rows, hashes);
    }

    private void takeHashes(int[] given, int count) {
      reserve(count);
      for (int row = 0; row < count; row++) {
        hashes[row] = (long) given[row] << Integer.SIZE;
      }
    }

    private void reserve(int count) {
      if (hashes.length < count) {
        hashes = new long[count];
        places = new int[count];
        pending = new int[count];
        scratch = new int[count];
        differs = new boolean[count];
      }
    }

    private void run(Batch rows, int[] numbers, boolean inserts) {
      int count = rows.size();
      int shift = shift(slots.length);
      for (int row = 0; row < count; row++) {
        places[row] = (int) (hashes[row] >>> shift);
        pending[row] = row;
      }
      if (slots.length > SLOTS_THAT_STAY_IN_CACHE) {
        prefetch(count);
      }
      while (count > 0) {
        count = keepDiffering(rows, numbers, probe(rows, numbers, count, inserts));
      }
    }

    /**
     * Touches each row's slot ahead of the probe. These loads overlap, whereas the probe's cache
     * misses would come one by one.
     */
    private void prefetch(int count) {
      long[] table = slots;
      long sum = 0;
      for (int row = 0; row < count; row++) {
        sum += table[places[row]];
      }
      touched = sum;
    }

    /**
     * One round of probing: finishes the pending rows that reach an empty slot, and keeps those
     * whose hash matches a slot's, to be compared. Returns how many it kept.
     */
    private int probe(Batch rows, int[] numbers, int count, boolean inserts) {
      long[] table = slots;
      int mask = table.length - 1;
      int size = size();
      int candidates = 0;
      int additions = 0;
      for (int i = 0; i < count; i++) {
        int row = pending[i];
        long hash = hashes[row] & HASH_BITS;
        int at = places[row];
        long slot = table[at];
        while (slot != 0 && (slot & HASH_BITS) != hash) {
          at = (at + 1) & mask;
          slot = table[at];
        }
        if (slot != 0) {
          numbers[row] = (int) slot - 1;
          places[row] = (at + 1) & mask;
          pending[candidates++] = row;
        } else if (inserts) {
          numbers[row] = size + additions;
          scratch[additions++] = row;
          table[at] = hash | (size + additions);
        } else {
          numbers[row] = ABSENT;
        }
      }
      if (additions > 0) {
        if (additions == rows.size()) {
          builder.appendAll(rows);
        } else {
          builder.appendRows(rows, scratch, additions);
        }
        keys = builder.build();
        indexed = keys.size();
      }
      return candidates;
    }

    private int keepDiffering(Batch rows, int[] numbers, int count) {
      boolean any = false;
      for (int column = 0; column < rows.columns().size(); column++) {
        any |= markDiffering(rows.column(column), (FlatVector) keys.column(column), numbers, count);
      }
      int kept = 0;
      for (int i = 0; any && i < count; i++) {
        if (differs[i]) {
          differs[i] = false;
          pending[kept++] = pending[i];
        }
      }
      return kept;
    }

    private boolean markDiffering(Vector column, FlatVector stored, int[] numbers, int count) {
      FlatVector values = Vectors.values(column);
      int[] positions = Vectors.positions(column);
      long[] nulls = values.nulls();
      long[] storedNulls = stored.nulls();
      if (values instanceof LongVector longs && nulls == null && storedNulls == null) {
        long[] left = longs.values();
        long[] right = ((LongVector) stored).values();
        long difference = 0;
        for (int i = 0; i < count; i++) {
          difference |= left[positions[pending[i]]] ^ right[numbers[pending[i]]];
        }
        if (difference == 0) {
          return false;
        }
      }
      if (stored instanceof BytesVector text && text.size() > SLOTS_THAT_STAY_IN_CACHE) {
        for (int i = 0; i < count; i++) {
          scratch[i] = numbers[pending[i]];
        }
        hasher.prefetch(text, scratch, count);
      }
      boolean any = false;
      for (int i = 0; i < count; i++) {
        int at = positions[pending[i]];
        int number = numbers[pending[i]];
        boolean isNull = Bitmaps.get(nulls, at);
        if (isNull != Bitmaps.get(storedNulls, number)
            || (!isNull && !equal(values, at, stored, number))) {
          differs[i] = true;
          any = true;
        }
      }
      return any;
    }

    private static boolean equal(FlatVector values, int row, FlatVector stored, int number) {
      return values instanceof BytesVector text
          ? KeyHasher.equal(text, row, (BytesVector) stored, number)
          : Vectors.compare(values, row, stored, number) == 0;
    }
  }
}
