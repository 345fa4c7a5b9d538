package io.cuboid.adapter.csv.total;

/** A row that is a total, and its text for a message. */
public record TotalRow(long line, String label) {
  TotalRow(ParsedRow row) {
    this(row.line(), row.label());
  }
}
