package io.cuboid.examples.benchmark;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A 64-bit hash of every value of an answer, which may be too large to keep. */
record Fingerprint(long rows, long hash) {
  static Fingerprint of(Connection connection, String sql, boolean ordered) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return of(result, ordered);
    }
  }

  static Fingerprint of(ResultSet result, boolean ordered) throws SQLException {
    long rows = 0;
    long hash = 0;
    int columns = result.getMetaData().getColumnCount();
    while (result.next()) {
      long row = ordered ? rows : 0;
      for (int column = 1; column <= columns; column++) {
        row = mix(row + hash(result.getObject(column)));
      }
      hash += row;
      rows++;
    }
    return new Fingerprint(rows, hash);
  }

  void mustEqual(Fingerprint peer) {
    if (rows == 0 || !equals(peer)) {
      throw new IllegalStateException("Cuboid answered " + this + " and its peer " + peer);
    }
  }

  /**
   * Goes by the text, which is the same whichever Java class a driver picks for a number. A double
   * counts to 7 digits, since its last ones depend on the order of the arithmetic.
   */
  private static long hash(@Nullable Object value) {
    String text =
        value instanceof BigDecimal number
            ? number.toPlainString()
            : String.valueOf(value instanceof Double real ? (Object) real.floatValue() : value);
    long hash = value == null ? -1 : text.length();
    for (int at = 0; at < text.length(); at++) {
      hash = hash * 1_000_003 + text.charAt(at);
    }
    return hash;
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 31)) * 0x9E37_79B9_7F4A_7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
