package io.cuboid.adapter.csv.total;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a count, an average, a minimum or a maximum of the data below a table's last total. */
final class SummaryRowFinder {
  /** More rows than this below the total are further data. */
  private static final int MAX_ROWS = 8;

  private final Set<Long> totals;
  private final long lastTotal;
  private final List<DoubleSummaryStatistics> data;
  private final List<ParsedRow> after = new ArrayList<>();

  /** {@code totals} are in order, and not empty. */
  SummaryRowFinder(int columns, TotalFinder.Rows rows, List<TotalRow> totals) {
    this.totals = totals.stream().map(TotalRow::line).collect(Collectors.toSet());
    lastTotal = totals.get(totals.size() - 1).line();
    data = Stream.generate(DoubleSummaryStatistics::new).limit(columns).toList();
    rows.forEach(this::add);
  }

  /** The first row below the last total that is such a statistic, or null. */
  @Nullable TotalRow statistic() {
    return after.stream()
        .filter(row -> after.size() <= MAX_ROWS && isStatistic(row))
        .map(TotalRow::new)
        .findFirst()
        .orElse(null);
  }

  /** Whether only such rows follow the total, and the average is among them. */
  boolean endsTheTable() {
    return after.size() <= MAX_ROWS
        && after.stream().anyMatch(this::isAverage)
        && after.stream().allMatch(this::isStatistic);
  }

  private void add(ParsedRow row) {
    if (row.line() > lastTotal) {
      if (row.hasNumber() && after.size() <= MAX_ROWS) {
        after.add(row);
      }
    } else if (!totals.contains(row.line())) {
      columnsWithNumber(row).forEach(column -> data.get(column).accept(row.numbers()[column]));
    }
  }

  private boolean isStatistic(ParsedRow row) {
    return isAverage(row) || isCountOrExtreme(row);
  }

  private boolean isAverage(ParsedRow row) {
    return comparable(row)
        .anyMatch(column -> isRounded(data.get(column).getAverage(), row.numbers()[column]));
  }

  private boolean isCountOrExtreme(ParsedRow row) {
    return comparable(row)
        .anyMatch(
            column -> {
              DoubleSummaryStatistics values = data.get(column);
              double value = row.numbers()[column];
              return value == (double) values.getCount()
                  || value == values.getMin()
                  || value == values.getMax();
            });
  }

  /** The columns to compare. One that holds a single value, such as a year, is no evidence. */
  private IntStream comparable(ParsedRow row) {
    return columnsWithNumber(row)
        .filter(column -> data.get(column).getMin() < data.get(column).getMax());
  }

  private IntStream columnsWithNumber(ParsedRow row) {
    return IntStream.range(0, data.size()).filter(column -> !Double.isNaN(row.numbers()[column]));
  }

  /** Whether a value is another to as many decimal places as it has, up to six. */
  private static boolean isRounded(double exact, double value) {
    return IntStream.rangeClosed(0, 6)
        .mapToDouble(places -> Math.pow(10, places))
        .anyMatch(scale -> Math.abs(Math.round(exact * scale) / scale - value) < 1e-6);
  }
}
