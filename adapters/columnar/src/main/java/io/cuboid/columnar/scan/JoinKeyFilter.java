package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnChunk;
import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.scan.KeySet;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Applies a join's dynamic filter: drops the rows whose value is not among its keys, for as long as
 * that drops enough to pay.
 */
final class JoinKeyFilter {
  private static final int ROWS_OF_TRIAL = 1 << 13;

  private final ColumnReader column;
  private final KeySet keys;
  private @Nullable FlatVector dictionary;

  /** For each code, 1 if it passes. */
  private byte[] passes = {};

  /** Counts of rows in the current row group. */
  private int rowsSeen;

  private int rowsKept;

  JoinKeyFilter(ColumnReader column, KeySet keys) {
    this.column = column;
    this.keys = keys;
  }

  /** Starts on the row group that the column is at, and says whether any row of it may pass. */
  boolean start() {
    rowsSeen = 0;
    rowsKept = 0;
    return !(column.chunk() instanceof ColumnChunk.Plain chunk)
        || keys.mayHoldAny(chunk.values().min(), chunk.values().max());
  }

  /** Keeps, in place, at least the rows that pass, and returns their number. */
  int keep(int[] rows, int count) {
    if (count == 0 || (rowsSeen >= ROWS_OF_TRIAL && rowsKept > rowsSeen / 4 * 3)) {
      return count;
    }
    Vector values = column.read(rows, count);
    int kept =
        values instanceof DictionaryVector coded
            ? keepCodes(coded, rows)
            : keys.keep(((LongVector) values).values(), rows, count);
    rowsSeen += count;
    rowsKept += kept;
    return kept;
  }

  private int keepCodes(DictionaryVector values, int[] rows) {
    if (values.dictionary() != dictionary) {
      dictionary = values.dictionary();
      long[] entries = ((LongVector) dictionary).values();
      passes = new byte[dictionary.size()];
      for (int code = 0; code < passes.length; code++) {
        passes[code] = (byte) (keys.mayHold(entries[code]) ? 1 : 0);
      }
    }
    int[] codes = values.codes();
    int kept = 0;
    for (int i = 0, count = values.size(); i < count; i++) {
      rows[kept] = rows[i];
      kept += passes[codes[i]];
    }
    return kept;
  }
}
