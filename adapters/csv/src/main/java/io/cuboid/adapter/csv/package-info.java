/**
 * CSV files as tables.
 *
 * <p>A file is read three times over. A {@code Sample} of its first rows shows the {@code Dialect}
 * and the {@code Heading}. A {@code Survey} of all its rows finds the column types, checks every
 * row and notes where the file can be cut; it is remembered until the file changes. {@code Totals}
 * keeps sums from being read as data. Then each query reads the parts in parallel, each through a
 * {@code CsvCursor}.
 */
@NullMarked
package io.cuboid.adapter.csv;

import org.jspecify.annotations.NullMarked;
