package io.cuboid.adapter.csv;

import java.util.Arrays;
import java.util.List;

/**
 * Where a file's table starts and ends, and what its columns are called.
 *
 * @param names distinct in any case, one for each field that may hold a value
 * @param named how many columns exist even if they are empty; later fields may be just the result
 *     of a delimiter at the end of each row
 * @param width how many fields each row must have
 * @param nameLine the line that has the names, or 0
 * @param lastLine the last line before the data
 * @param footerLine the first line after the data
 * @param repeatable the header's cells, if a later row of the same cells is a repeated header and
 *     not data; or else empty
 * @param totalLines the lines, in order, on which the rows of totals start that are left out
 */
record CsvLayout(
    CsvDialect dialect,
    List<String> names,
    int named,
    int width,
    long nameLine,
    long lastLine,
    long footerLine,
    List<String> repeatable,
    long[] totalLines) {

  CsvLayout withoutTotals(long[] lines) {
    return new CsvLayout(
        dialect, names, named, width, nameLine, lastLine, footerLine, repeatable, lines);
  }

  /** Whether a record that starts on this line may be data. */
  boolean isData(long line) {
    return line > lastLine
        && line < footerLine
        && (totalLines.length == 0 || Arrays.binarySearch(totalLines, line) < 0);
  }

  /** Whether some row below the header can be told from data only by its line number. */
  boolean needsLineNumbers() {
    return footerLine != Long.MAX_VALUE || totalLines.length > 0;
  }
}
