package io.cuboid.adapter.jdbc.binlog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.util.List;

/**
 * A followed table, with the columns that are wanted of it.
 *
 * @param inputs the columns from which the server generates any of those
 */
public record BinlogTable(
    String database,
    String name,
    boolean ignoresCase,
    List<BinlogColumn> columns,
    List<String> inputs) {
  boolean isIn(String otherDatabase) {
    return same(database, otherDatabase);
  }

  boolean is(String otherDatabase, String otherName) {
    return isIn(otherDatabase) && same(name, otherName);
  }

  private boolean same(String one, String other) {
    return mayBeGarbled(one, other)
        || (ignoresCase ? one.equalsIgnoreCase(other) : one.equals(other));
  }

  /** Whether {@code logged} could be the name, as a client with an unknown charset wrote it. */
  static boolean mayBeGarbled(String name, String logged) {
    return logged.indexOf(0xFFFD) >= 0 && !US_ASCII.newEncoder().canEncode(name);
  }

  /**
   * The error for something that the log cannot show, as the rest of a sentence about the table.
   */
  CuboidException untraceable(String what) {
    return SqlState.WRONG_STATE.error("The table '" + name + "' " + what);
  }
}
