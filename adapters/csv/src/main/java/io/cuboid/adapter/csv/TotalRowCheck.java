package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.total.ParsedRow;
import io.cuboid.adapter.csv.total.TotalFinder;
import io.cuboid.adapter.csv.total.TotalRow;
import io.cuboid.adapter.csv.total.TotalWords;
import io.cuboid.adapter.csv.value.ApproximateNumbers;
import io.cuboid.adapter.csv.value.CellText;
import io.cuboid.spi.error.Cancellation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a file for its rows of totals, and does with them what {@code keep_totals} says. */
final class TotalRowCheck {
  /** How much of a file is searched where nothing else suggests a total. */
  private static final int FIRST_ROWS = 400;

  private static final int FIRST_CELLS = 20_000;
  private static final int MAX_TEXT_CHARS = 100;

  private final CsvFile file;
  private final CsvLayout layout;
  private final int columns;
  private final ApproximateNumbers amounts;
  private String[] texts = {};
  private double[] numbers = {};
  private boolean blank = true;
  private boolean named;
  private boolean likeHeader;

  TotalRowCheck(CsvFile file, CsvLayout layout, List<CsvSample.Row> sample) {
    this.file = file;
    this.layout = layout;
    columns = layout.names().size();
    amounts =
        new ApproximateNumbers(
            file.options().valueOptions(), sample.stream().flatMap(row -> row.cells().stream()));
  }

  /**
   * The lines to leave out, in order; or an error if there are totals and no option for them.
   *
   * @param suspected whether to read all of a large file even if its first rows show none
   */
  long[] linesToLeaveOut(boolean suspected) {
    int limit = Math.max(CsvSample.MAX_ROWS, Math.min(FIRST_ROWS, FIRST_CELLS / columns));
    List<ParsedRow> start = new ArrayList<>();
    read(limit, start::add);
    TotalFinder finder = new TotalFinder(columns, start::forEach);
    if (start.size() == limit) {
      if (!suspected && !finder.seesSubtotals()) {
        return new long[0];
      }
      finder = new TotalFinder(columns, action -> read(Long.MAX_VALUE, action));
    }
    return obey(finder.find());
  }

  private long[] obey(TotalFinder.Found found) {
    TotalRow overSubtotals = found.overSubtotals();
    if (overSubtotals != null) {
      throw file.error(
          overSubtotals.line(),
          show(overSubtotals)
              + " looks like the total, but the other rows hold it several times over, as with"
              + " subtotals; give keep_totals true, and leave them out with WHERE");
    }
    List<TotalRow> totals = found.totals();
    if (file.options().keepTotals() != null) {
      TotalRow statistic = found.statistic();
      if (statistic != null) {
        throw file.error(
            statistic.line(),
            show(statistic)
                + " follows the total, and looks like a count, average or extreme of the other rows;"
                + " give footer to leave out the last rows, or keep_totals true and a WHERE");
      }
      return Stream.concat(totals.stream(), found.namedOnly().stream())
          .mapToLong(TotalRow::line)
          .sorted()
          .toArray();
    }
    if (totals.isEmpty()) {
      return new long[0];
    }
    boolean one = totals.size() == 1;
    throw file.error(
        totals.get(0).line(),
        "%s looks like the total of other rows%s, which would count twice; give keep_totals false to leave %s out, or true to read %3$s as data"
            .formatted(
                show(totals.get(0)),
                one ? "" : " (the first of " + totals.size() + ")",
                one ? "it" : "them"));
  }

  private static String show(TotalRow total) {
    return total.label().isEmpty() ? "this row" : CellText.show(total.label());
  }

  /** Unlike a {@link RowReader} it takes ragged rows, since a total's often is one. */
  private void read(long limit, Consumer<ParsedRow> action) {
    Cancellation cancellation = Cancellation.current();
    TextInput input = file.open(0, Long.MAX_VALUE);
    try (RecordReader records = new RecordReader(file, layout.dialect(), input, 1, this::field)) {
      for (long rows = 0; rows < limit && records.next(); blank = true) {
        cancellation.check();
        if (!blank && !likeHeader && layout.isData(records.line())) {
          action.accept(new ParsedRow(records.line(), texts, numbers, named));
          rows++;
        }
      }
    }
  }

  private void field(int index, char[] text, int from, int to, boolean unusedQuoted) {
    if (blank) {
      blank = false;
      named = TotalWords.isOne(text, from, to);
      likeHeader = true;
      texts = new String[columns];
      numbers = new double[columns];
      Arrays.fill(texts, "");
      Arrays.fill(numbers, Double.NaN);
    }
    List<String> header = layout.repeatable();
    likeHeader =
        likeHeader
            && index < header.size()
            && header.get(index).equals(new String(text, from, to - from));
    if (index < columns) {
      numbers[index] = amounts.read(text, from, to);
      if (Double.isNaN(numbers[index])) {
        texts[index] = new String(text, from, Math.min(to - from, MAX_TEXT_CHARS));
      }
    }
  }
}
