package io.cuboid.adapter.csv;

import io.cuboid.adapter.csv.total.TotalWords;
import io.cuboid.adapter.csv.value.CellText;
import io.cuboid.spi.error.CuboidException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads the data rows of a file or of a part of one. It skips titles, the header, the footer,
 * totals, blank rows and repeats of the header, and refuses a row of the wrong width.
 */
final class RowReader implements AutoCloseable {
  private final CsvFile file;
  private final CsvLayout layout;
  private final Sink sink;
  private final RecordReader records;
  private final int columns;
  private final boolean[] unwanted;
  private final char @Nullable [] nullText;
  private final String firstName;

  /** The cells of a row that starts like the header, held back until it is known to be data. */
  private final List<String> held = new ArrayList<>();

  private State state = State.BLANK;
  private boolean calledTotal;
  private boolean mentionsTotal;

  /**
   * Takes the cells of data rows, other than NULLs. The characters are valid only during the call.
   */
  interface Sink {
    void value(int column, char[] text, int from, int to, long line);
  }

  private enum State {
    BLANK,
    DATA,
    HELD,
    LEFT_OUT
  }

  RowReader(CsvFile file, CsvLayout layout, TextInput input, long firstLine, Sink sink) {
    String marker = file.options().nullText();
    this.file = file;
    this.layout = layout;
    this.sink = sink;
    columns = layout.names().size();
    unwanted = new boolean[columns];
    nullText = marker == null ? null : marker.toCharArray();
    firstName =
        layout.repeatable().stream()
            .filter(cell -> !cell.isEmpty())
            .findFirst()
            .orElse("")
            .toLowerCase(Locale.ROOT);
    records = new RecordReader(file, layout.dialect(), input, firstLine, this::field);
  }

  /** Hands the cells of one more row to the sink; false at the end. */
  boolean next() {
    do {
      state = State.BLANK;
      if (!records.next()) {
        return false;
      }
      if (state == State.HELD) {
        release();
      }
    } while (state != State.DATA);
    int fields = records.fieldCount();
    if (fields > layout.width()) {
      throw ragged(fields + " fields", layout.width(), "");
    }
    if (fields < layout.width() && !file.options().padRows()) {
      throw ragged(
          fields + (fields == 1 ? " field" : " fields"),
          layout.width(),
          "footer for notes below the table, pad_rows true for cells that are left off, ");
    }
    return true;
  }

  /** Says that the sink has no more use for a column, though it may still get some cells of it. */
  void skipColumn(int column) {
    unwanted[column] = true;
  }

  RecordReader records() {
    return records;
  }

  /** Whether the current row's first value is a word such as "Total". */
  boolean isCalledTotal() {
    return calledTotal;
  }

  /** Whether the first value is a word such as "Total", or a label such as "North Total". */
  boolean mentionsTotal() {
    return mentionsTotal;
  }

  @Override
  public void close() {
    records.close();
  }

  private void field(int index, char[] text, int from, int to, boolean unusedQuoted) {
    if (state == State.BLANK) {
      state = classify(text, from, to);
      if (state == State.DATA) {
        records.skipFields(unwanted);
      }
    }
    if (state == State.DATA) {
      value(index, text, from, to);
    } else if (state == State.HELD) {
      checkColumn(index, text, from, to);
      while (held.size() < index) {
        held.add("");
      }
      held.add(new String(text, from, to - from));
    }
  }

  /** What a row is, by its first value. */
  private State classify(char[] text, int from, int to) {
    if (!layout.isData(records.line())) {
      return State.LEFT_OUT;
    }
    calledTotal = TotalWords.isOne(text, from, to);
    mentionsTotal = calledTotal || TotalWords.isAtAnEnd(text, from, to);
    return CellText.is(text, from, to, firstName) ? State.HELD : State.DATA;
  }

  private void release() {
    state = held.equals(layout.repeatable()) ? State.LEFT_OUT : State.DATA;
    for (int index = 0; index < held.size() && state == State.DATA; index++) {
      char[] cell = held.get(index).toCharArray();
      if (cell.length > 0) {
        value(index, cell, 0, cell.length);
      }
    }
    held.clear();
  }

  private void value(int index, char[] text, int from, int to) {
    checkColumn(index, text, from, to);
    if (nullText == null || !Arrays.equals(text, from, to, nullText, 0, nullText.length)) {
      sink.value(index, text, from, to, records.line());
    }
  }

  private void checkColumn(int index, char[] text, int from, int to) {
    if (index >= columns) {
      throw ragged(
          CellText.show(new String(text, from, to - from)) + " in field " + (index + 1),
          columns,
          "");
    }
  }

  private CuboidException ragged(String found, int expected, String moreOptions) {
    return file.error(
        records.line(),
        "found %s, but the table has %d, split at %s; correct the row, or give %sdelimiter or skip"
            .formatted(found, expected, layout.dialect().showDelimiter(), moreOptions));
  }
}
