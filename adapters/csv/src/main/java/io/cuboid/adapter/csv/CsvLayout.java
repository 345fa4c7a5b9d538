package io.cuboid.adapter.csv;

import java.util.Arrays;
import java.util.List;

/**
 * Where a file's table starts and ends, and what its columns are called.
 *
 * @param names distinct in any case, one for each field that may hold a value
 * @param named how many columns are there even if they hold nothing; the rest may be just the work
 *     of a delimiter at the end of each row
 * @param width how many fields each row must have
 * @param nameLine the line that has the names, or 0
 * @param lastLine no record that starts on or before this line is data
 * @param footerLine nor is any that starts on or after this one
 * @param repeatable the header's cells if a row of the same cells cannot be data, or else none
 * @param totalLines the lines, in order, on which totals start that are left out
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

  /** Whether only the number of its line tells some row below the header from data. */
  boolean needsLineNumbers() {
    return footerLine != Long.MAX_VALUE || totalLines.length > 0;
  }
}
