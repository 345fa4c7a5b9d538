package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.scan.KeySet;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Applies a join's dynamic filter: drops the rows whose value is not among its keys, for as long as
 * that drops enough to pay.
 */
final class JoinKeyFilter implements RowFilter {
  private static final int ROWS_OF_TRIAL = 1 << 13;

  /**
   * Below this share of passing rows a branch is predicted well, and beats a store for each row.
   */
  private static final double RARE = 1.0 / 32;

  private final ColumnReader column;
  private final KeySet keys;
  private @Nullable FlatVector dictionary;
  private long[] hashes = {};

  /** For each code, 1 if it passes. */
  private byte[] passes = {};

  /** Counts of rows in the current row group. */
  private int rowsSeen;

  private int rowsKept;
  private double share;

  JoinKeyFilter(ColumnReader column, KeySet keys) {
    this.column = column;
    this.keys = keys;
    share = keys.density();
  }

  /** Starts on the row group that the column is at, and says whether any row of it may pass. */
  boolean start() {
    if (rowsSeen > 0) {
      share = (double) rowsKept / rowsSeen;
    }
    rowsSeen = 0;
    rowsKept = 0;
    return !(column.extremes() instanceof LongVector range)
        || keys.mayHoldAny(range.values()[0], range.values()[1]);
  }

  /** Filters the whole row group at once if its values come in runs, and returns whether it did. */
  boolean narrowByRuns(SelectionBitmap selection) {
    long[] matches = column.runsAmong(keys);
    if (matches == null) {
      return false;
    }
    selection.retain(matches);
    rowsSeen = Long.SIZE * matches.length;
    for (long word : matches) {
      rowsKept += Long.bitCount(word);
    }
    return true;
  }

  /** As found in the last row group that it was applied to. */
  @Override
  public double share() {
    return share;
  }

  @Override
  public int keep(int[] rows, int count) {
    if (count == 0 || (rowsSeen >= ROWS_OF_TRIAL && rowsKept > rowsSeen / 4 * 3)) {
      return count;
    }
    Vector values = column.read(rows, count);
    int kept =
        values instanceof DictionaryVector coded
            ? keepCodes(coded, rows)
            : keepWords(words((FlatVector) values), rows, count);
    rowsSeen += count;
    rowsKept += kept;
    return kept;
  }

  private boolean fewPass() {
    return rowsSeen > 0 && rowsKept < RARE * rowsSeen;
  }

  private int keepWords(long[] words, int[] rows, int count) {
    return fewPass() ? keys.keepFew(words, rows, count) : keys.keep(words, rows, count);
  }

  /** The values as the set holds them. */
  private long[] words(FlatVector values) {
    if (!(values instanceof BytesVector text)) {
      return ((LongVector) values).values();
    }
    hashes = hashes.length < text.size() ? new long[text.size()] : hashes;
    for (int row = 0; row < text.size(); row++) {
      hashes[row] = KeySet.hash(text, row);
    }
    return hashes;
  }

  private int keepCodes(DictionaryVector values, int[] rows) {
    if (values.dictionary() != dictionary) {
      dictionary = values.dictionary();
      long[] entries = words(dictionary);
      passes = new byte[dictionary.size()];
      for (int code = 0; code < passes.length; code++) {
        passes[code] = (byte) (keys.mayHold(entries[code]) && !dictionary.isNull(code) ? 1 : 0);
      }
    }
    return fewPass()
        ? keepFew(values.codes(), passes, rows, values.size())
        : keepMany(values.codes(), passes, rows, values.size());
  }

  private static int keepFew(int[] codes, byte[] passes, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (passes[codes[i]] != 0) {
        rows[kept++] = rows[i];
      }
    }
    return kept;
  }

  private static int keepMany(int[] codes, byte[] passes, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += passes[codes[i]];
    }
    return kept;
  }
}
