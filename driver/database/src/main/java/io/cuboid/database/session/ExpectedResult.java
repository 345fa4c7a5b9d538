package io.cuboid.database.session;

import io.cuboid.spi.error.SqlState;

/** The kind of result that a caller can take. A statement of another is refused before it runs. */
public enum ExpectedResult {
  ROWS,
  COUNT,
  EITHER;

  public void check(boolean returnsRows) {
    if (this == ROWS && !returnsRows) {
      throw SqlState.NOT_A_QUERY.error("The statement gives no rows; use executeUpdate for it");
    }
    if (this == COUNT && returnsRows) {
      throw SqlState.NOT_AN_UPDATE.error("The statement gives rows; use executeQuery for it");
    }
  }
}
