package io.cuboid.cli;

import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/** Aligned columns, for people. Later rows that are wider than the first ones stick out. */
record TableOutput(Writer out) implements OutputFormat {
  private static final int MEASURED_ROWS = 1_000;

  /** One long value must not widen every row. */
  private static final int MOST_PADDING = 100;

  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  @Override
  public long write(ResultSet result) throws SQLException, IOException {
    return write(result, Long.MAX_VALUE);
  }

  /** Writes at most {@code shown} rows, and counts them all. */
  long write(ResultSet result, long shown) throws SQLException, IOException {
    List<ColumnHeader> headings = ColumnHeader.of(result);
    List<List<String>> first = new ArrayList<>();
    first.add(headings.stream().map(heading -> printable(heading.label())).toList());
    while (first.size() <= Math.min(shown, MEASURED_ROWS) && result.next()) {
      first.add(cells(result, headings.size()));
    }
    long rows = first.size() - 1L;
    int[] widths = IntStream.range(0, headings.size()).map(at -> width(first, at)).toArray();
    first.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    for (List<String> cells : first) {
      writeLine(cells, headings, widths);
    }
    while (result.next()) {
      if (++rows <= shown) {
        writeLine(cells(result, headings.size()), headings, widths);
      }
    }
    return rows;
  }

  private void writeLine(List<String> cells, List<ColumnHeader> headings, int[] widths)
      throws IOException {
    for (int at = 0; at < cells.size(); at++) {
      String cell = cells.get(at);
      String padding = " ".repeat(Math.max(0, widths[at] - width(cell)));
      boolean last = at == cells.size() - 1;
      out.write(headings.get(at).isNumber() ? padding + cell : last ? cell : cell + padding);
      out.write(last ? "\n" : "  ");
    }
  }

  private static List<String> cells(ResultSet result, int count) throws SQLException {
    List<String> cells = new ArrayList<>(count);
    for (int index = 1; index <= count; index++) {
      cells.add(printable(Objects.requireNonNullElse(result.getString(index), "NULL")));
    }
    return cells;
  }

  /** Data must neither break the line nor steer the terminal. */
  private static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(control -> Matcher.quoteReplacement(spell(control.group().charAt(0))));
  }

  private static String spell(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> String.format("\\x%02X", (int) control);
    };
  }

  private static int width(List<List<String>> rows, int column) {
    return Math.min(
        MOST_PADDING, rows.stream().mapToInt(cells -> width(cells.get(column))).max().orElse(0));
  }

  /** In a terminal's cells, of which a Chinese character takes two and a combining accent none. */
  private static int width(String text) {
    return text.codePoints().map(WCWidth::wcwidth).sum();
  }
}
