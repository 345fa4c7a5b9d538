package io.cuboid.engine.join;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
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
  private final Supplier<Finder> finders;
  private boolean unique = true;

  /** Indexes rows of flat keys. A row with a NULL that may not match is in no chain. */
  JoinKeyIndex(Batch keys, List<Plan.Join.Key> rules, int workers, OperatorContext context) {
    long[] unmatchable = unmatchable(keys, rules);
    // Until the chains are linked, this holds the index entry of each row's key.
    next = new int[keys.size()];
    DenseKeyIndex denseKeys =
        keys.columns().size() == 1 ? DenseKeyIndex.ifDense(keys.column(0)) : null;
    if (keys.columns().isEmpty()) {
      int first = link(1, unmatchable, context)[0];
      finders = () -> (rows, firstRows) -> Arrays.fill(firstRows, 0, rows.size(), first);
    } else if (denseKeys != null) {
      denseKeys.places(keys.column(0), next);
      int[] firstByPlace = link(denseKeys.placeCount(), unmatchable, context);
      finders =
          () ->
              (rows, firstRows) -> {
                denseKeys.places(rows.column(0), firstRows);
                for (int row = 0, size = rows.size(); row < size; row++) {
                  firstRows[row] = firstByPlace[firstRows[row]];
                }
              };
    } else {
      HashKeyIndex table = new HashKeyIndex(keys, unmatchable, next, workers, context);
      int[] firstByPlace = link(keys.size(), unmatchable, context);
      // Where keys are unique, the row that stands for them is the first.
      finders =
          unique ? () -> table.new Lookup()::find : () -> chained(table.new Lookup(), firstByPlace);
    }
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

  private static long @Nullable [] unmatchable(Batch keys, List<Plan.Join.Key> rules) {
    long[] rows = null;
    for (int key = 0; key < rules.size(); key++) {
      if (!rules.get(key).nullsMatch()) {
        rows = Bitmaps.union(rows, keys.column(key).flatten().nulls(), keys.size());
      }
    }
    return rows;
  }

  /** Links the rows of each index entry in their order, and returns the first of each. */
  private int[] link(int places, long @Nullable [] unmatchable, OperatorContext context) {
    int[] firstByPlace = new int[places];
    Arrays.fill(firstByPlace, NONE);
    int allNext = NONE;
    for (int row = next.length - 1; row >= 0; row--) {
      if (row % ROWS_PER_STEP == 0) {
        context.check();
      }
      int place = next[row];
      next[row] = NONE;
      if (!Bitmaps.get(unmatchable, row)) {
        next[row] = firstByPlace[place];
        allNext &= next[row];
        firstByPlace[place] = row;
      }
    }
    unique = allNext == NONE;
    return firstByPlace;
  }

  private static Finder chained(HashKeyIndex.Lookup lookup, int[] firstByPlace) {
    return (keys, firstRows) -> {
      lookup.find(keys, firstRows);
      for (int row = 0, size = keys.size(); row < size; row++) {
        firstRows[row] = firstRows[row] == NONE ? NONE : firstByPlace[firstRows[row]];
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
