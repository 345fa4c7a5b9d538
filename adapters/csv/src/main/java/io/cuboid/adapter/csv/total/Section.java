package io.cuboid.adapter.csv.total;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The column sums of a run of rows, of which another row may be the total. */
final class Section {
  /**
   * What the odds are divided by for each column that does not add up. Such a column may be an
   * average or a key.
   */
  private static final int MISMATCH_DISCOUNT = 15;

  private static final int LABELLED_MISMATCH_DISCOUNT = 3;

  private final ColumnSum[] sums;
  private @Nullable ParsedRow firstRow;
  private @Nullable ParsedRow lastRow;

  /**
   * How well a row equals a section's sums.
   *
   * @param odds against its doing so by chance; 1 if that is no evidence, as for the sum of a
   *     single row
   * @param column the first that adds up
   * @param addends the most that any such column has
   */
  record Match(double odds, int column, long addends) {
    static final Match NONE = new Match(0, 0, 0);

    boolean holds() {
      return odds >= 1;
    }
  }

  Section(int columns) {
    sums = new ColumnSum[columns];
    Arrays.setAll(sums, column -> new ColumnSum());
  }

  void add(ParsedRow row) {
    firstRow = firstRow == null ? row : firstRow;
    lastRow = row;
    for (int column = 0; column < sums.length; column++) {
      sums[column].add(row.numbers()[column]);
    }
  }

  boolean isExceededBy(ParsedRow row) {
    return IntStream.range(0, sums.length)
        .anyMatch(column -> sums[column].isExceededBy(row.numbers()[column]));
  }

  boolean hasValueOf(ParsedRow row, int column) {
    return sums[column].isAddend(Math.abs(row.numbers()[column]));
  }

  /**
   * For a row {@code labelled} as a total, a value near the sum matches too, though it adds no
   * evidence.
   */
  Match match(ParsedRow row, boolean labelled) {
    if (firstRow == null || lastRow == null) {
      return Match.NONE;
    }
    // Columns in proportion to each other have equal odds, and are one coincidence.
    Set<Double> counted = new HashSet<>();
    double odds = 1;
    int first = -1;
    long addends = 0;
    for (int column = 0; column < sums.length; column++) {
      double value = row.numbers()[column];
      ColumnSum sum = sums[column];
      if (Double.isNaN(value)) {
        continue;
      }
      boolean rowNumber = column == 0 && sum.countsOn(value);
      double own = rowNumber ? 0 : Math.max(sum.odds(value), labelled && sum.isNear(value) ? 1 : 0);
      if (own > 0) {
        odds *= counted.add(Math.rint(own)) ? own : 1;
        first = first < 0 ? column : first;
        addends = Math.max(addends, sum.addends());
      } else if (!sum.repeats(value) && sum.addends() > 0) {
        odds /= labelled ? LABELLED_MISMATCH_DISCOUNT : MISMATCH_DISCOUNT;
      }
    }
    return first < 0 || row.isEntryBeside(lastRow) || row.isEntryBeside(firstRow)
        ? Match.NONE
        : new Match(odds, first, addends);
  }
}
