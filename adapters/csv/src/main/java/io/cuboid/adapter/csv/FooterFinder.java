package io.cuboid.adapter.csv;

import io.cuboid.spi.error.Cancellation;
import java.util.ArrayDeque;
import java.util.Deque;

/** Finds the rows that the option {@code footer} leaves out, which takes a pass of its own. */
final class FooterFinder {
  private boolean filled;

  private FooterFinder() {}

  /** The line on which the footer starts, or one beyond any file's end. */
  static long firstLine(CsvFile file, CsvDialect dialect) {
    int rows = file.options().footer();
    return rows == 0 ? Long.MAX_VALUE : new FooterFinder().find(file, dialect, rows);
  }

  private long find(CsvFile file, CsvDialect dialect, int rows) {
    Cancellation cancellation = Cancellation.current();
    Deque<Long> lastLines = new ArrayDeque<>();
    TextInput input = file.open(0, Long.MAX_VALUE);
    try (RecordReader records =
        new RecordReader(
            file, dialect, input, 1, (index, text, from, to, quoted) -> filled = true)) {
      for (; records.next(); filled = false) {
        cancellation.check();
        if (filled) {
          lastLines.addLast(records.line());
          if (lastLines.size() > rows) {
            lastLines.removeFirst();
          }
        }
      }
    }
    return lastLines.isEmpty() ? Long.MAX_VALUE : lastLines.getFirst();
  }
}
