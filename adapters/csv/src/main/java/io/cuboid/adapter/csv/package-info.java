/**
 * CSV files as tables.
 *
 * <p>A file is read in three steps. A {@code CsvSample} of its first rows shows the {@code
 * CsvDialect} and the {@code CsvLayout}. {@code CsvSniffer} then reads all its rows to infer the
 * column types, check every row and note where the file can be split; the result is cached until
 * the file changes, and {@code TotalRowCheck} keeps rows of totals from being read as data. Then
 * each query reads the parts in parallel, each through a {@code CsvCursor}.
 */
@NullMarked
package io.cuboid.adapter.csv;

import org.jspecify.annotations.NullMarked;
