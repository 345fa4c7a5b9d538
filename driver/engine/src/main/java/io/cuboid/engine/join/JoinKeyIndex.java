package io.cuboid.engine.join;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.hash.KeyHashTable;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the right rows that have a key: the first by look-up, and the rest along a chain. */
final class JoinKeyIndex {
  /** The end of a chain, and the first row of a key that has none. */
  static final int NONE = -1;

  private static final int ROWS_PER_STEP = 4096;

  /** Finds the first right row for each row of keys. For one thread. */
  interface Finder {
    void find(Batch keys, int[] firstRows);
  }

  private final int[] next;
  private final int[] firstByPlace;
  private final Supplier<Finder> finders;
  private boolean unique = true;

  /** Indexes rows of flat keys. A row with a NULL that may not match is in no chain. */
  JoinKeyIndex(Batch keys, List<Plan.Join.Key> rules, Cancellation cancellation) {
    // Until the chains are linked, this holds the index entry of each row's key.
    next = new int[keys.size()];
    DenseKeyIndex denseKeys =
        keys.columns().size() == 1 ? DenseKeyIndex.ifDense(keys.column(0)) : null;
    if (keys.columns().isEmpty()) {
      firstByPlace = new int[1];
      finders =
          () -> (rows, firstRows) -> Arrays.fill(firstRows, 0, rows.size(), firstByPlace()[0]);
    } else if (denseKeys != null) {
      firstByPlace = new int[denseKeys.placeCount()];
      denseKeys.places(keys.column(0), next);
      finders = () -> (rows, firstRows) -> findByRank(denseKeys, rows, firstRows);
    } else {
      KeyHashTable table = hash(keys, next, cancellation);
      firstByPlace = new int[table.size()];
      finders = () -> hashFinder(table.lookup());
    }
    link(keys, rules, cancellation);
  }

  /** The row after each in its chain. */
  int[] next() {
    return next;
  }

  /** Whether no chain has two rows. */
  boolean isUnique() {
    return unique;
  }

  Finder finder() {
    return new DictionaryFinder(finders.get());
  }

  private int[] firstByPlace() {
    return firstByPlace;
  }

  private static KeyHashTable hash(Batch keys, int[] places, Cancellation cancellation) {
    KeyHashTable table = new KeyHashTable(keys.columns().stream().map(Vector::type).toList());
    int[] numbers = new int[Math.min(keys.size(), ROWS_PER_STEP)];
    for (int from = 0; from < keys.size(); from += ROWS_PER_STEP) {
      cancellation.check();
      int to = Math.min(keys.size(), from + ROWS_PER_STEP);
      table.insert(keys.slice(from, to), numbers);
      System.arraycopy(numbers, 0, places, from, to - from);
    }
    return table;
  }

  private void link(Batch keys, List<Plan.Join.Key> rules, Cancellation cancellation) {
    long[] unmatchable = null;
    for (int key = 0; key < rules.size(); key++) {
      if (!rules.get(key).nullsMatch()) {
        unmatchable = Bitmaps.union(unmatchable, keys.column(key).flatten().nulls(), keys.size());
      }
    }
    Arrays.fill(firstByPlace, NONE);
    for (int row = keys.size() - 1; row >= 0; row--) {
      if (row % ROWS_PER_STEP == 0) {
        cancellation.check();
      }
      int place = next[row];
      next[row] = NONE;
      if (!Bitmaps.get(unmatchable, row)) {
        next[row] = firstByPlace[place];
        unique &= next[row] == NONE;
        firstByPlace[place] = row;
      }
    }
  }

  private void findByRank(DenseKeyIndex denseKeys, Batch keys, int[] firstRows) {
    denseKeys.places(keys.column(0), firstRows);
    for (int row = 0, size = keys.size(); row < size; row++) {
      firstRows[row] = firstByPlace[firstRows[row]];
    }
  }

  private Finder hashFinder(KeyHashTable.Lookup lookup) {
    return (keys, firstRows) -> {
      lookup.find(keys, firstRows);
      for (int row = 0, size = keys.size(); row < size; row++) {
        firstRows[row] =
            firstRows[row] == KeyHashTable.ABSENT ? NONE : firstByPlace[firstRows[row]];
      }
    };
  }

  /**
   * For a join on one dictionary-coded key: looks up the whole dictionary, once as many rows have
   * arrived with it as it has values.
   */
  private static final class DictionaryFinder implements Finder {
    private static final int MOST_VALUES = 1 << 17;

    private final Finder general;
    private @Nullable FlatVector dictionary;
    private long rowsSeen;
    private int @Nullable [] firstByCode;

    DictionaryFinder(Finder general) {
      this.general = general;
    }

    @Override
    public void find(Batch keys, int[] firstRows) {
      if (keys.columns().size() == 1 && keys.column(0) instanceof DictionaryVector coded) {
        int[] known = firstByCode(coded);
        if (known != null) {
          int[] codes = coded.codes();
          for (int row = 0, size = keys.size(); row < size; row++) {
            firstRows[row] = known[codes[row]];
          }
          return;
        }
      }
      general.find(keys, firstRows);
    }

    private int @Nullable [] firstByCode(DictionaryVector keys) {
      FlatVector values = keys.dictionary();
      if (values != dictionary) {
        dictionary = values;
        rowsSeen = 0;
        firstByCode = null;
      }
      rowsSeen += keys.size();
      if (firstByCode == null && values.size() <= Math.min(rowsSeen, MOST_VALUES)) {
        firstByCode = new int[values.size()];
        general.find(Batches.of(values), firstByCode);
      }
      return firstByCode;
    }
  }
}
