package io.cuboid.adapter.csv.total;

/** A row that is a total, and its text for a message. */
public record Total(long line, String label) {
  Total(Row row) {
    this(row.line(), row.label());
  }
}
