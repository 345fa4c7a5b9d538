package io.cuboid.adapter.csv;

import java.util.List;

/**
 * How a file separates its fields.
 *
 * @param paddedQuotes whether spaces stand outside the quotes, which takes a slower parser
 */
record CsvDialect(char delimiter, boolean paddedQuotes) {
  /** The delimiters that are tried unless the user names one. */
  static final List<Character> DELIMITERS = List.of('\t', ';', ',', '|');

  /** The delimiter as the option spells it. */
  String showDelimiter() {
    return delimiter == '\t' ? "'\\t'" : "'" + delimiter + "'";
  }
}
