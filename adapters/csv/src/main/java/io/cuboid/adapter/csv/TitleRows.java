package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.CsvSample.Row;
import io.cuboid.adapter.csv.value.CellKind;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The rows above a header, which are left out only if they do not look like data themselves. */
final class TitleRows {
  private static final Pattern COMMENT_OR_CAPTION = Pattern.compile("#|\\D*[:：]");
  private static final Pattern ANY_DELIMITER = Pattern.compile("[\\t;,|]");
  private static final int WORDS_IN_A_COLUMN = 4;

  private final List<Row> rows;
  private final Function<String, CellKind> shape;

  TitleRows(List<Row> above, Row header, Function<String, CellKind> shape) {
    this.shape = shape;
    rows =
        above.stream()
            .filter(row -> !COMMENT_OR_CAPTION.matcher(row.cell(0)).lookingAt())
            // A space after each comma marks a sentence, unless the table is written so too.
            .filter(row -> !row.spaced() || header.spaced())
            .toList();
  }

  /**
   * Whether they may be a table of their own, or the start of the one below.
   *
   * @param doubtfulNames how many of the header's first cells could as well be data
   */
  boolean lookLikeData(int doubtfulNames) {
    List<Row> split = rows.stream().filter(row -> row.filled() > 1).toList();
    return split.size() > 1
        || split.stream().anyMatch(row -> isRecord(row) || isHeader(row, doubtfulNames))
        || rows.stream().filter(row -> row.cell(0).matches("\\S+")).count() >= WORDS_IN_A_COLUMN
        || IntStream.range(1, rows.size()).anyMatch(this::repeatsShapes);
  }

  private boolean isRecord(Row row) {
    return shape.apply(row.cell(0)) == CellKind.NUMBER;
  }

  private boolean isHeader(Row row, int doubtfulNames) {
    return row.filled() <= doubtfulNames
        && row.cells().stream().map(shape).noneMatch(CellKind::isTyped);
  }

  /**
   * Whether a row has numbers or dates in the same fields as the one before, under any delimiter.
   */
  private boolean repeatsShapes(int index) {
    List<CellKind> shapes = shapes(rows.get(index));
    return shapes.stream().anyMatch(CellKind::isTyped)
        && shapes.equals(shapes(rows.get(index - 1)));
  }

  private List<CellKind> shapes(Row row) {
    return row.cells().stream().flatMap(ANY_DELIMITER::splitAsStream).map(shape).toList();
  }
}
