package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.columnar.segment.SegmentFooter;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on a column with a large dictionary. Each entry is decoded and tested when a row
 * first has it, so the work grows with the rows that get this far and never passes the dictionary's
 * size.
 */
final class EntryFilter {
  private static final byte UNTESTED = 0;
  private static final byte PASSES = 1;
  private static final byte FAILS = 2;

  private final ColumnReader column;
  private final CompiledExpr condition;
  private final int[] codes;
  private final int[] untested;
  private final int[] passing;
  private SegmentFooter.@Nullable Dictionary dictionary;
  private byte[] verdicts = {};

  /** The condition reads the column as the only one of its batch. */
  EntryFilter(CompiledExpr condition, ColumnReader column, int batchRows) {
    this.column = column;
    this.condition = condition;
    codes = new int[batchRows];
    untested = new int[batchRows];
    passing = new int[batchRows];
  }

  /** Keeps, in place, the rows that pass, and returns their number. */
  int keep(int[] rows, int count) {
    if (dictionary != column.storedDictionary()) {
      dictionary = column.storedDictionary();
      verdicts = new byte[dictionary.size()];
    }
    column.codes().gather(rows, count, codes);
    testNewEntries(count);
    byte[] known = verdicts;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += known[codes[i]] & PASSES;
    }
    return kept;
  }

  private void testNewEntries(int count) {
    byte[] known = verdicts;
    int found = 0;
    // No branch, since whether a code is new cannot be predicted.
    for (int i = 0; i < count; i++) {
      int code = codes[i];
      int isNew = (known[code] - 1 - UNTESTED) >>> 31;
      untested[found] = code;
      found += isNew;
      known[code] = (byte) (known[code] + isNew * FAILS);
    }
    if (found > 0) {
      Batch entries = new Batch(List.of(column.readEntries(untested, found)), found);
      for (int i = 0, passed = condition.select(entries, passing); i < passed; i++) {
        known[untested[passing[i]]] = PASSES;
      }
    }
  }
}
