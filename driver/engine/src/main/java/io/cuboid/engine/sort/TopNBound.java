package io.cuboid.engine.sort;

import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The best N-th row that any worker of a top-N has found. No row that sorts after it can be among
 * the first N.
 */
final class TopNBound {
  private record Row(Batch values, long prefix) {}

  private final List<SortColumn> keys;
  private volatile @Nullable Row last;

  TopNBound(List<SortColumn> keys) {
    this.keys = keys;
  }

  /** Notes that a worker holds N rows that do not sort after this one. */
  synchronized void tighten(Batch rows, int row) {
    Row known = last;
    if (known == null || SortColumn.compare(keys, rows, row, known.values, 0) < 0) {
      Batch values = rows.slice(row, row + 1);
      long[] prefix = new long[1];
      keys.get(0).prefixes(values, prefix);
      last = new Row(values, prefix[0]);
    }
  }

  /** One thread's way to test rows against the bound. */
  final class Tester implements ScanHint.Bound {
    private long[] prefixes = {};

    @Override
    public boolean isSet() {
      return last != null;
    }

    /** Selects by the first key alone, so a tie passes if a later key may decide it. */
    @Override
    public int select(Vector values, int[] passing) {
      Row bound = Objects.requireNonNull(last);
      SortColumn key = keys.get(0);
      Vector limit = bound.values.column(key.column());
      int most = keys.size() > 1 ? 0 : -1;
      int candidates = selectByPrefix(values, bound.prefix, passing);
      int count = 0;
      for (int i = 0; i < candidates; i++) {
        if (key.compare(values, passing[i], limit, 0) <= most) {
          passing[count++] = passing[i];
        }
      }
      return count;
    }

    /** Writes the positions of the rows that sort before the bound, and returns their number. */
    int selectRows(Batch rows, int[] passing) {
      Row bound = Objects.requireNonNull(last);
      int candidates = selectByPrefix(rows.column(keys.get(0).column()), bound.prefix, passing);
      int count = 0;
      for (int i = 0; i < candidates; i++) {
        if (SortColumn.compare(keys, rows, passing[i], bound.values, 0) < 0) {
          passing[count++] = passing[i];
        }
      }
      return count;
    }

    private int selectByPrefix(Vector values, long most, int[] passing) {
      int size = values.size();
      long[] words;
      long flip = 0;
      if (values instanceof LongVector longs && longs.nulls() == null) {
        words = longs.values();
        flip = keys.get(0).descending() ? -1 : 0;
      } else {
        prefixes = prefixes.length < size ? new long[size] : prefixes;
        keys.get(0).prefixes(values, prefixes);
        words = prefixes;
      }
      int count = 0;
      for (int row = 0; row < size; row++) {
        if ((words[row] ^ flip) <= most) {
          passing[count++] = row;
        }
      }
      return count;
    }
  }
}
