package io.cuboid.engine.window;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.hash.KeyHashTable;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a window's partitions 0, 1, 2 and so on. For a single key it remembers the numbers by
 * dictionary code, or by the low bits of an integer, so that only a value's first row is hashed.
 */
final class PartitionNumbers {
  private static final int MOST_REMEMBERED = 1 << 20;
  private static final int UNKNOWN = -1;

  private final KeyHashTable table;
  private int[] remembered = {};

  /** What {@link #remembered} is indexed by: this dictionary's codes, or else integers. */
  private @Nullable FlatVector dictionary;

  private @Nullable FlatVector lastDictionary;
  private long rowsOfLast;
  private int[] misses = {};
  private int[] found = {};

  PartitionNumbers(List<Type> types) {
    table = new KeyHashTable(types);
  }

  int count() {
    return table.size();
  }

  long retainedBytes() {
    return table.retainedBytes() + (long) Integer.BYTES * remembered.length;
  }

  /** Writes each row's number. There is at least one key. */
  void assign(Batch keys, int[] numbers) {
    Vector key = keys.column(0);
    if (misses.length < keys.size()) {
      misses = new int[keys.size()];
      found = new int[keys.size()];
    }
    if (keys.columns().size() == 1
        && key instanceof DictionaryVector coded
        && isWorthRemembering(coded)) {
      byCode(coded, numbers);
    } else if (keys.columns().size() == 1
        && key instanceof LongVector longs
        && longs.nulls() == null
        && count() > 0
        && table.keys().column(0).flatten().nulls() == null) {
      byValue(longs, numbers);
    } else {
      table.insert(keys, numbers);
    }
  }

  /**
   * A dictionary must first bring enough rows to pay for an array of its size, since it may not
   * last.
   */
  private boolean isWorthRemembering(DictionaryVector key) {
    rowsOfLast = key.size() + (key.dictionary() == lastDictionary ? rowsOfLast : 0);
    lastDictionary = key.dictionary();
    return key.dictionary().size() <= Math.min(MOST_REMEMBERED, 8 * rowsOfLast);
  }

  private void byCode(DictionaryVector key, int[] numbers) {
    if (key.dictionary() != dictionary) {
      forget(key.dictionary(), key.dictionary().size());
    }
    int[] codes = key.codes();
    int count = 0;
    for (int row = 0; row < key.size(); row++) {
      numbers[row] = remembered[codes[row]];
      misses[count] = row;
      count += numbers[row] >>> 31;
    }
    lookUp(key, count, numbers);
    for (int i = 0; i < count; i++) {
      remembered[codes[misses[i]]] = found[i];
    }
  }

  /** Values may share their low bits, so each guess is checked against its partition's key. */
  private void byValue(LongVector key, int[] numbers) {
    int wanted = Math.min(MOST_REMEMBERED, 4 * Integer.highestOneBit(count()));
    if (dictionary != null || remembered.length < wanted) {
      forget(null, wanted);
    }
    long[] values = key.values();
    long[] known = Vectors.longs(table.keys().column(0));
    int mask = remembered.length - 1;
    for (int row = 0; row < key.size(); row++) {
      numbers[row] = Math.max(0, remembered[(int) values[row] & mask]);
    }
    int count = 0;
    for (int row = 0; row < key.size(); row++) {
      misses[count] = row;
      count += known[numbers[row]] == values[row] ? 0 : 1;
    }
    lookUp(key, count, numbers);
    for (int i = 0; i < count; i++) {
      remembered[(int) values[misses[i]] & mask] = found[i];
    }
  }

  private void lookUp(Vector key, int count, int[] numbers) {
    if (count > 0) {
      table.insert(Batches.of(key.select(misses, count)), found);
    }
    for (int i = 0; i < count; i++) {
      numbers[misses[i]] = found[i];
    }
  }

  private void forget(@Nullable FlatVector newDictionary, int size) {
    dictionary = newDictionary;
    remembered = new int[size];
    Arrays.fill(remembered, UNKNOWN);
  }
}
