package io.cuboid.examples.benchmark.suite;

import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes a table's file, cell by cell. No value may hold the delimiter or a line break. */
final class RowWriter implements Closeable {
  private final Writer out;
  private final StringBuilder row = new StringBuilder();

  RowWriter(Suite.Table table, Path folder) throws IOException {
    out = Files.newBufferedWriter(table.file(folder));
    for (String column : table.columns().split(",\\s+", -1)) {
      add(column.substring(0, column.indexOf(' ')));
    }
    endRow();
  }

  RowWriter add(long number) {
    row.append(number).append('|');
    return this;
  }

  RowWriter add(@Nullable String text) {
    row.append(text == null ? "" : text).append('|');
    return this;
  }

  void endRow() throws IOException {
    row.setCharAt(row.length() - 1, '\n');
    out.append(row);
    row.setLength(0);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
