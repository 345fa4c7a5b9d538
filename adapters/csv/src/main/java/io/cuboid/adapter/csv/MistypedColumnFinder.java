package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.value.ColumnEvidence;
import io.cuboid.adapter.csv.value.TextColumnProfile;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.MistypedColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds the columns of a file that are text although they hold dates or amounts. */
final class MistypedColumnFinder {
  /**
   * The most trailing rows of one value each that count as notes. More than this are data with
   * gaps.
   */
  private static final int MAX_NOTES = 20;

  private MistypedColumnFinder() {}

  /** The mistyped columns, by position. */
  static Map<Integer, MistypedColumn> find(
      CsvFile file, CsvLayout layout, CsvSample sample, List<ColumnEvidence> columns) {
    List<CsvSample.Row> rows =
        sample.rows().stream().filter(row -> layout.isData(row.line())).toList();
    int firstNote = firstNote(rows);
    Map<Integer, TextColumnProfile> texts = new HashMap<>();
    for (int column = 0; column < columns.size(); column++) {
      if (columns.get(column).isInferredText()) {
        TextColumnProfile profile = new TextColumnProfile(file.options().valueOptions());
        for (int at = 0; at < rows.size(); at++) {
          String cell = rows.get(at).cell(column);
          if (!cell.equals(file.options().nullText())) {
            profile.see(cell, rows.get(at).line(), at >= firstNote);
          }
        }
        texts.put(column, profile);
      }
    }
    readOn(file, layout, texts);
    Map<Integer, MistypedColumn> found = new HashMap<>();
    texts.forEach(
        (column, cells) ->
            columns.get(column).mistyping(cells).ifPresent(each -> found.put(column, each)));
    return found;
  }

  /**
   * The first of the notes that end a table: rows with a single value, or a caption such as
   * "Source:".
   */
  private static int firstNote(List<CsvSample.Row> rows) {
    int first = rows.size();
    while (first > 0
        && (rows.get(first - 1).filled() == 1 || rows.get(first - 1).cell(0).endsWith(":"))) {
      first--;
    }
    return first == 0 || rows.size() - first > MAX_NOTES ? rows.size() : first;
  }

  /** Reads past the sample for as long as some column could be either codes or amounts. */
  private static void readOn(
      CsvFile file, CsvLayout layout, Map<Integer, TextColumnProfile> texts) {
    Map<Integer, TextColumnProfile> open = new HashMap<>(texts);
    open.values().removeIf(cells -> !cells.needsLaterCells());
    if (open.isEmpty()) {
      return;
    }
    RowReader.Sink sink =
        (column, text, from, to, line) -> {
          TextColumnProfile cells = open.get(column);
          if (cells != null) {
            cells.seeLater(text, from, to);
            if (!cells.needsLaterCells()) {
              open.remove(column);
            }
          }
        };
    Cancellation cancellation = Cancellation.current();
    try (RowReader rows = new RowReader(file, layout, file.open(0, Long.MAX_VALUE), 1, sink)) {
      IntStream.range(0, layout.names().size())
          .filter(column -> !open.containsKey(column))
          .forEach(rows::skipColumn);
      while (!open.isEmpty() && rows.next()) {
        cancellation.check();
      }
    }
  }
}
