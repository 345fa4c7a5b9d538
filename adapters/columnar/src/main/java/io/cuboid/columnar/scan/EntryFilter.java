package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.columnar.segment.SegmentFooter;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.scan.LengthUnit;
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
  private final @Nullable LengthUnit lengthUnit;
  private final int[] codes;
  private final int[] untested;
  private final int[] passing;
  private SegmentFooter.@Nullable Dictionary dictionary;
  private byte[] verdicts = {};

  /**
   * The condition reads the column as the only one of its batch, and given a unit, only its length.
   */
  EntryFilter(
      CompiledExpr condition, @Nullable LengthUnit lengthUnit, ColumnReader column, int batchRows) {
    this.lengthUnit = lengthUnit;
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
    int candidates = 0;
    // No branch, since whether a code is new cannot be predicted.
    for (int i = 0; i < count; i++) {
      untested[candidates] = codes[i];
      candidates += (known[codes[i]] - 1 - UNTESTED) >>> 31;
    }
    int found = 0;
    for (int i = 0; i < candidates; i++) {
      int code = untested[i];
      untested[found] = code;
      found += known[code] == UNTESTED ? 1 : 0;
      known[code] = FAILS;
    }
    if (found > 0) {
      Batch entries = new Batch(List.of(column.readEntries(untested, found, lengthUnit)), found);
      for (int i = 0, passed = condition.select(entries, passing); i < passed; i++) {
        known[untested[passing[i]]] = PASSES;
      }
    }
  }
}
