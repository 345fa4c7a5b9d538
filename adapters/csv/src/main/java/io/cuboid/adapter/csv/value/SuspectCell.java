package io.cuboid.adapter.csv.value;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;

/**
 * A cell to name in an error or a note: one that can be read in two ways, or does not fit its
 * column.
 */
record SuspectCell(long row, String value) {
  SuspectCell(long row, char[] text, int from, int to) {
    this(row, new String(text, from, to - from));
  }

  String describe(String file, String column, String problem) {
    return "%s, row %d: %s in column '%s' %s"
        .formatted(file, row, CellText.show(value), column, problem);
  }

  CuboidException error(String file, String column, String problem) {
    return SqlState.BAD_DATA.error(describe(file, column, problem));
  }
}
