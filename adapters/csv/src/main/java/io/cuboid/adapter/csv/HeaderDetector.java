package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.CsvSample.Row;
import io.cuboid.adapter.csv.value.CellKind;
import io.cuboid.adapter.csv.value.CellText;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tells title rows, the header and data apart in a file's first rows. The main sign of a header is
 * text above a column of numbers or dates.
 */
final class HeaderDetector {
  private final CsvFile file;
  private final CsvSample sample;
  private final long footerLine;
  private final List<Row> rows;
  private final List<List<CellKind>> shapes;

  private HeaderDetector(CsvFile file, CsvSample sample) {
    this.file = file;
    this.sample = sample;
    footerLine = FooterFinder.firstLine(file, sample.dialect());
    rows = sample.rows().stream().filter(row -> row.line() < footerLine).toList();
    if (rows.isEmpty()) {
      throw file.error(
          footerLine, "the footer starts here and leaves no table; give a smaller footer");
    }
    shapes = rows.stream().map(row -> row.cells().stream().map(this::shape).toList()).toList();
  }

  static CsvLayout find(CsvFile file, CsvSample sample) {
    return new HeaderDetector(file, sample).find();
  }

  private CsvLayout find() {
    Integer given = file.options().headerRows();
    boolean mayHaveTitles = file.options().skip() == null && (given == null || given > 0);
    int top = mayHaveTitles ? firstRowAfterTitles() : 0;
    Row first = rows.get(top);
    if (first.cells().stream().anyMatch(cell -> cell.indexOf(0) >= 0) && top == 0) {
      throw file.error(
          first.line(), "it holds NUL bytes; if this is text, give encoding 'UTF-16LE'");
    }
    int headerRows = given == null ? headerRows(top) : given;
    if (headerRows == 0) {
      List<String> names = distinct(new Row(0, List.of(), false), first.width());
      return new CsvLayout(
          sample.dialect(),
          names,
          first.width(),
          first.width(),
          0,
          first.line() - 1,
          footerLine,
          List.of(),
          new long[0]);
    }
    int data = Math.min(top + headerRows, rows.size());
    int named = first.width();
    while (first.cell(named - 1).isEmpty()) {
      named--;
    }
    // The header and the data may differ in whether they end with a delimiter.
    int width = data < rows.size() ? rows.get(data).width() : first.width();
    boolean fits = width >= named && width <= first.width() + 1;
    boolean overhangs = fits && data < rows.size() && !rows.get(data).cell(first.width()).isEmpty();
    return new CsvLayout(
        sample.dialect(),
        distinct(first, first.width()),
        named,
        fits && !overhangs && (width <= first.width() || allEndBlank(data)) ? width : first.width(),
        first.line(),
        rows.get(data - 1).line(),
        footerLine,
        labels(top) > 0 ? first.cells().subList(0, named) : List.of(),
        new long[0]);
  }

  private boolean allEndBlank(int from) {
    return rows.stream().skip(from).allMatch(row -> row.cell(row.width() - 1).isEmpty());
  }

  /**
   * The first row after any titles. Titles are shorter or emptier than the table's rows, and count
   * as such only above a clear header.
   */
  private int firstRowAfterTitles() {
    int width = sample.usualWidth();
    int fullest =
        rows.stream().filter(row -> row.width() == width).mapToInt(Row::filled).max().orElse(1);
    if (labels(0) > 0 && rows.get(0).width() == width) {
      return 0;
    }
    for (int index = 0; index < rows.size(); index++) {
      Row row = rows.get(index);
      boolean asWide =
          row.width() >= width
              || (row.width() == width - 1 && allEndBlank(index + 1) && labels(index) > 0);
      if (asWide && row.filled() * 2 > fullest) {
        if (index == 0 || !isHeaderBelowTitles(index)) {
          return 0;
        }
        checkTitles(index);
        return index;
      }
    }
    return 0;
  }

  private boolean isHeaderBelowTitles(int index) {
    if (!hasOnlyNames(index)) {
      return false;
    }
    List<Row> titles = rows.subList(0, index);
    boolean lone = titles.stream().allMatch(title -> title.filled() == 1);
    boolean wide = rows.get(index).filled() > 2 && !rows.get(index).spaced();
    return labels(index) > 0 || (lone && (isSetApart(index) || wide) && !recurs(index));
  }

  private boolean isSetApart(int index) {
    return rows.get(index).line() > rows.get(index - 1).line() + 1;
  }

  /** Whether another row has one of this row's values in the same column, as data would. */
  private boolean recurs(int index) {
    Row row = rows.get(index);
    return rows.stream()
        .skip(index + 1L)
        .filter(below -> !below.cells().equals(row.cells()))
        .anyMatch(
            below ->
                IntStream.range(0, row.width())
                    .anyMatch(
                        column ->
                            !row.cell(column).isEmpty()
                                && row.cell(column).equals(below.cell(column))));
  }

  private void checkTitles(int index) {
    Row header = rows.get(index);
    int doubtfulNames = isSetApart(index) ? 0 : labelColumns(index).findFirst().orElse(0);
    if (new TitleRows(rows.subList(0, index), header, this::shape).lookLikeData(doubtfulNames)) {
      throw file.error(
          header.line(),
          "%s has %d fields, and the rows above, from %s on, have fewer but look like data; give skip %d to leave them out, or correct the rows"
              .formatted(show(header), header.filled(), show(rows.get(0)), header.line() - 1));
    }
  }

  private int headerRows(int top) {
    Row first = rows.get(top);
    if (hasOnlyNames(top)) {
      checkSecondRow(top + 1);
      return 1;
    }
    boolean loneYear = years(top).size() == 1 && typedCells(top) == 1 && first.filled() > 1;
    if (labels(top) > 0 || loneYear) {
      throw file.error(
          first.line(), show(first) + " may be the header or data; give header true or false");
    }
    return 0;
  }

  /**
   * Whether a row could be a header: each cell is text, a period above numbers, or of another kind
   * than its column.
   */
  private boolean hasOnlyNames(int index) {
    List<Integer> years = years(index);
    List<CellKind> row = shapes.get(index);
    return IntStream.range(0, row.size())
        .filter(column -> row.get(column).isTyped())
        .allMatch(
            column ->
                (years.size() > 1 && years.contains(column))
                    || (row.get(column) == CellKind.DATE_OR_TIME
                        && shapeBelow(index, column) == CellKind.NUMBER));
  }

  /** Left as data, a second header row would turn every column into text. */
  private void checkSecondRow(int index) {
    if (index + 1 >= rows.size() || typedCells(index) > 0) {
      return;
    }
    Row row = rows.get(index);
    int labels = labels(index);
    boolean repeat = row.cells().equals(rows.get(index - 1).cells());
    if (!repeat && (labels > 1 || (labels == 1 && row.filled() == 1 && row.width() > 1))) {
      throw file.error(
          row.line(),
          "%s looks like a second header row; give header 2 to leave it out, skip %d to take the"
              .concat(" names from it, or header true to read it as data")
              .formatted(show(row), row.line() - 1));
    }
  }

  /** How many of a row's cells are text above a column of numbers, dates or booleans. */
  private int labels(int index) {
    return (int) labelColumns(index).count();
  }

  private IntStream labelColumns(int index) {
    List<CellKind> row = shapes.get(index);
    return IntStream.range(0, row.size())
        .filter(column -> row.get(column) == CellKind.TEXT && shapeBelow(index, column).isTyped());
  }

  private long typedCells(int index) {
    return shapes.get(index).stream().filter(CellKind::isTyped).count();
  }

  /** The columns in which a row has a year, and no row below it has. */
  private List<Integer> years(int index) {
    Row row = rows.get(index);
    List<Row> below = rows.subList(index + 1, rows.size());
    return IntStream.range(0, row.width())
        .filter(column -> isYear(row.cell(column)) && !below.isEmpty())
        .filter(
            column ->
                below.stream().filter(other -> isYear(other.cell(column))).count() * 2
                    < below.size())
        .boxed()
        .toList();
  }

  /**
   * The one kind of all of a column's cells below a row, ignoring repeats of that row; or else
   * TEXT.
   */
  private CellKind shapeBelow(int index, int column) {
    CellKind common = CellKind.EMPTY;
    for (int below = index + 1; below < rows.size(); below++) {
      List<CellKind> row = shapes.get(below);
      CellKind shape = column < row.size() ? row.get(column) : CellKind.EMPTY;
      boolean repeat =
          shape == CellKind.TEXT && rows.get(below).cells().equals(rows.get(index).cells());
      if (shape != CellKind.EMPTY && !repeat) {
        common = common == CellKind.EMPTY || common == shape ? shape : CellKind.TEXT;
      }
    }
    return common;
  }

  private CellKind shape(String cell) {
    return cell.equals(file.options().nullText())
        ? CellKind.EMPTY
        : CellKind.of(cell, file.options().valueOptions());
  }

  private String show(Row row) {
    return CellText.show(String.join(String.valueOf(sample.dialect().delimiter()), row.cells()));
  }

  private static boolean isYear(String cell) {
    return cell.matches("(19|20)[0-9]{2}");
  }

  /**
   * As in DuckDB, a missing name is {@code column0} and so on, and a repeated one gets a number.
   */
  private static List<String> distinct(Row header, int count) {
    Set<String> typed =
        header.cells().stream().map(cell -> Names.key(cell.strip())).collect(Collectors.toSet());
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (int column = 0; column < count; column++) {
      String cell = header.cell(column).strip();
      String base = cell.isEmpty() ? "column" + column : cell;
      String name = base;
      for (int copy = 1;
          (!name.equals(cell) && typed.contains(Names.key(name))) || !taken.add(Names.key(name));
          copy++) {
        name = base + "_" + copy;
      }
      names.add(name);
    }
    return names;
  }
}
