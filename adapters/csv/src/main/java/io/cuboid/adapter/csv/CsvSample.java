package io.cuboid.adapter.csv;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A file's first rows that are not blank, split under the dialect that suits them best. */
final class CsvSample {
  static final int MAX_ROWS = 100;
  private static final int MAX_CHARS = 4 << 20;
  private static final int MAX_COLUMNS = 20_000;

  private static final Pattern TAB_BETWEEN_VALUES = Pattern.compile("(?<![,;|]\"?)\\t(?!\"?[,;|])");

  private final CsvDialect dialect;
  private final List<Row> rows = new ArrayList<>();
  private final List<String> cells = new ArrayList<>();
  private final CsvFile file;
  private long chars;
  private boolean sawPaddedQuote;
  private int spacedCells;

  /**
   * Why the sample ended early. If it has rows, sniffing the whole file will meet and report this
   * again.
   */
  private @Nullable CuboidException failure;

  /**
   * A record, with an empty string for each blank cell.
   *
   * @param spaced whether it has several values, and a space before each but the first
   */
  record Row(long line, List<String> cells, boolean spaced) {
    int width() {
      return cells.size();
    }

    int filled() {
      return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    String cell(int index) {
      return index < cells.size() ? cells.get(index) : "";
    }
  }

  private CsvSample(CsvFile file, CsvDialect dialect) {
    this.file = file;
    this.dialect = dialect;
    try (RecordReader records =
        new RecordReader(file, dialect, file.open(0, Long.MAX_VALUE), 1, this::addCell)) {
      while (rows.size() < MAX_ROWS && (chars < MAX_CHARS || rows.size() < 3) && records.next()) {
        endRow(records);
      }
    } catch (CuboidException e) {
      failure = e;
    }
  }

  /** A sample of at least one row. */
  static CsvSample of(CsvFile file) {
    Character given = file.options().delimiter();
    CsvSample best = given == null ? bestDelimited(file) : delimited(file, given);
    if (best.failure != null
        && (best.rows.isEmpty() || best.failure.state() == SqlState.LIMIT_EXCEEDED)) {
      throw best.failure;
    }
    if (best.rows.isEmpty()) {
      boolean skipped = file.options().skip() != null;
      throw SqlState.BAD_DATA.error(
          file.name() + " is empty" + (skipped ? " after the lines that skip leaves out" : ""));
    }
    return best;
  }

  CsvDialect dialect() {
    return dialect;
  }

  List<Row> rows() {
    return rows;
  }

  /** The commonest number of fields above one, and of equally common ones the first; or 1. */
  int usualWidth() {
    Map<Integer, Integer> counts = new LinkedHashMap<>();
    rows.stream()
        .filter(row -> row.width() > 1)
        .forEach(row -> counts.merge(row.width(), 1, Integer::sum));
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  private static CsvSample bestDelimited(CsvFile file) {
    char usual = CsvFile.usualDelimiter(file.name());
    List<CsvSample> samples =
        CsvDialect.DELIMITERS.stream().map(each -> delimited(file, each)).toList();
    return samples.stream()
        .filter(CsvSample::isTable)
        .max(
            Comparator.comparing((CsvSample sample) -> !sample.isSplitAtPadding())
                .thenComparingInt(CsvSample::agreement)
                // Decimal commas can make every row of a semicolon or tab file agree.
                .thenComparing(sample -> "\t;".indexOf(sample.dialect.delimiter()) >= 0)
                .thenComparingInt(CsvSample::usualWidth))
        .orElse(samples.get(CsvDialect.DELIMITERS.indexOf(usual)));
  }

  private static CsvSample delimited(CsvFile file, char delimiter) {
    CsvSample tight = new CsvSample(file, new CsvDialect(delimiter, false));
    if (delimiter <= ' ' || (tight.failure == null && !tight.sawPaddedQuote)) {
      return tight;
    }
    CsvSample padded = new CsvSample(file, new CsvDialect(delimiter, true));
    return padded.failure == null && padded.usualWidth() > 1 ? padded : tight;
  }

  /** Whether the delimiter splits rows, and does not just occur in some values. */
  private boolean isTable() {
    int width = usualWidth();
    long agreeing = rows.stream().filter(row -> row.width() == width).count();
    return width > 1
        && (rows.get(0).width() > 1
            || agreeing * 2 > rows.size()
            || (agreeing > 1 && rows.get(rows.size() - 1).width() == width));
  }

  /**
   * Whether the tabs only stand at the edges of fields that another delimiter separates. Exports
   * put them there to keep a spreadsheet from reading long codes as numbers.
   */
  private boolean isSplitAtPadding() {
    int width = usualWidth();
    return dialect.delimiter() == '\t'
        && rows.stream()
            .filter(row -> row.width() == width)
            .map(
                row ->
                    row.cells().stream()
                        .filter(cell -> !cell.isEmpty())
                        .collect(Collectors.joining("\t")))
            .noneMatch(line -> TAB_BETWEEN_VALUES.matcher(line).find());
  }

  /**
   * A dialect's score: the rows of the usual width less the ragged ones. Titles count neither way.
   */
  private int agreement() {
    int width = usualWidth();
    return rows.stream()
        .dropWhile(row -> row.width() != width)
        .mapToInt(row -> row.width() == width ? 1 : -1)
        .sum();
  }

  private void addCell(int index, char[] text, int from, int to, boolean quoted) {
    sawPaddedQuote |= !quoted && text[from] == file.options().quote();
    chars += to - from;
    spacedCells += index > 0 && (text[from] == ' ' || (from > 0 && text[from - 1] == ' ')) ? 1 : 0;
    padTo(index);
    cells.add(new String(text, from, to - from));
  }

  private void endRow(RecordReader records) {
    boolean forExcel = records.line() == 1 && cells.size() == 1 && cells.get(0).matches("sep=.?");
    if (!cells.isEmpty() && !forExcel) {
      padTo(records.fieldCount());
      long filled = cells.stream().filter(cell -> !cell.isEmpty()).count();
      rows.add(
          new Row(records.line(), List.copyOf(cells), filled > 1 && spacedCells == filled - 1));
    }
    spacedCells = 0;
    cells.clear();
  }

  private void padTo(int size) {
    if (size > MAX_COLUMNS) {
      throw SqlState.LIMIT_EXCEEDED.error(file.name() + " has over " + MAX_COLUMNS + " columns");
    }
    while (cells.size() < size) {
      cells.add("");
    }
  }
}
