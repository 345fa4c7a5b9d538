package io.cuboid.adapter.csv.total;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Weighs the ways in which a table may hold totals: below their rows, above them, or at an end. */
public final class TotalFinder {
  /** The most times that a table may repeat each amount through its levels of subtotals. */
  static final int MAX_MULTIPLE = 4;

  private final int columns;
  private final Rows rows;
  private final TotalsBelow below;
  private final TotalsAbove above;
  private final Section allButFirst;
  private final Section allButLast;
  private @Nullable ParsedRow first;
  private @Nullable ParsedRow last;
  private boolean endsInNotes;
  private long rowsWithTotalWord;

  /** A table's rows in order, which can be read more than once. */
  public interface Rows {
    void forEach(Consumer<ParsedRow> action);
  }

  /**
   * What was found.
   *
   * @param totals in order
   * @param namedOnly rows that are called a total, with no other sign for or against
   * @param overSubtotals a total which shows that there are subtotals, where none were found
   * @param statistic a row below the last total that looks like a count or an average of the data
   */
  public record Found(
      List<TotalRow> totals,
      List<TotalRow> namedOnly,
      @Nullable TotalRow overSubtotals,
      @Nullable TotalRow statistic) {}

  public TotalFinder(int columns, Rows rows) {
    this.columns = columns;
    this.rows = rows;
    below = new TotalsBelow(columns, null);
    above = new TotalsAbove(columns);
    allButFirst = new Section(columns);
    allButLast = new Section(columns);
    rows.forEach(this::add);
  }

  /**
   * For rows that are only the start of a table: whether they suggest subtotals, so that the rest
   * is worth reading.
   */
  public boolean seesSubtotals() {
    return above.areBeyondChance() || !totalsBelow().isEmpty();
  }

  /** For the rows of a whole table. */
  public Found find() {
    if (first == null || last == null) {
      return new Found(List.of(), below.namedOnly(), null, null);
    }
    List<TotalRow> totals = new ArrayList<>(totalsBelow());
    int timesLast = totals.contains(new TotalRow(last)) ? 0 : multiple(allButLast, last, 2);
    int timesFirst = multiple(allButFirst, first, 1);
    boolean headed =
        (above.areBeyondChance() && above.rowsAfter() <= 1)
            || (timesLast == 2 && above.rowsAfter() == 1);
    if (headed && above.candidates().size() >= totals.size()) {
      totals = new ArrayList<>(above.candidates());
    }
    int explained = totals.isEmpty() ? 1 : 2;
    TotalRow overSubtotals =
        timesFirst > explained
            ? new TotalRow(first)
            : timesLast > explained ? new TotalRow(last) : null;
    if (timesFirst > 0) {
      totals.add(new TotalRow(first));
    }
    if (timesLast > 0) {
      totals.add(new TotalRow(last));
    }
    // A lone "Total" at the end may be one of averages, or of more rows than the file shows.
    List<TotalRow> named = below.namedOnly();
    if (named.size() == 1 && named.get(0).line() >= last.line()) {
      totals.add(named.get(0));
    }
    TotalRow sumOfAll = below.sumOfAll();
    if (totals.isEmpty()
        && sumOfAll != null
        && (sumOfAll.line() == last.line()
            || new SummaryRowFinder(columns, rows, List.of(sumOfAll)).endsTheTable())) {
      totals.add(sumOfAll);
    }
    if (totals.isEmpty() && isTotalOfMoreRows(last)) {
      totals.add(new TotalRow(last));
    }
    totals = totals.stream().distinct().sorted(Comparator.comparingLong(TotalRow::line)).toList();
    boolean rowsFollow =
        !totals.isEmpty() && !headed && totals.get(totals.size() - 1).line() < last.line();
    return new Found(
        totals,
        named,
        overSubtotals,
        rowsFollow ? new SummaryRowFinder(columns, rows, totals).statistic() : null);
  }

  /** A last row that alone mentions a total, and is the largest, need not add up. */
  private boolean isTotalOfMoreRows(ParsedRow row) {
    return rowsWithTotalWord == 1
        && row.hasTotalWord()
        && allButLast.isExceededBy(row)
        && (endsInNotes || Arrays.stream(row.texts()).anyMatch(TotalWords::occurInPhrase));
  }

  private void add(ParsedRow row) {
    below.add(row);
    endsInNotes = !row.hasNumber();
    if (endsInNotes) {
      return;
    }
    rowsWithTotalWord += rowsWithTotalWord < 2 && row.hasTotalWord() ? 1 : 0;
    above.add(row);
    if (last == null) {
      first = row;
    } else {
      allButFirst.add(row);
      allButLast.add(last);
    }
    last = row;
  }

  private List<TotalRow> totalsBelow() {
    return Stream.concat(Stream.of(below), below.possibleMarkers().stream().map(this::assuming))
        .map(TotalsBelow::totals)
        .max(Comparator.comparingInt(List::size))
        .orElseThrow();
  }

  private TotalsBelow assuming(String marker) {
    TotalsBelow marked = new TotalsBelow(columns, marker);
    rows.forEach(marked::add);
    return marked;
  }

  /**
   * The whole number by which the other rows' sum is a multiple of this row, if that is beyond
   * chance; or else 0.
   */
  private static int multiple(Section others, ParsedRow row, int least) {
    for (int times = least; times <= MAX_MULTIPLE; times++) {
      Section.Match match = others.match(row.times(times), false);
      boolean labelled = row.named() || (row.hasTotalWord() && times <= 2);
      boolean rare =
          match.odds() >= Odds.ANYWHERE * times * times && !others.hasValueOf(row, match.column());
      // With few addends, an average would pass.
      if (match.odds() > 1 && match.addends() >= 2L * times && (labelled || rare)) {
        return times;
      }
    }
    return 0;
  }
}
