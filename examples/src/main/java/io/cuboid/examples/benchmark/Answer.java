package io.cuboid.examples.benchmark;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of an answer that is small enough to keep; see {@link Fingerprint} for the others. */
record Answer(List<List<@Nullable Object>> rows) {
  /** A double's last digits depend on the order of the arithmetic. */
  private static final double TOLERANCE = 1e-9;

  static Answer of(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int columns = result.getMetaData().getColumnCount();
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>(columns);
        for (int column = 1; column <= columns; column++) {
          row.add(result.getObject(column));
        }
        rows.add(row);
      }
      return new Answer(rows);
    }
  }

  /** Describes the first difference from the peer's answer. */
  Optional<String> difference(Answer peer) {
    if (rows.size() != peer.rows.size()) {
      return Optional.of(rows.size() + " rows against " + peer.rows.size());
    }
    return IntStream.range(0, rows.size())
        .filter(row -> !sameRow(rows.get(row), peer.rows.get(row)))
        .mapToObj(
            row -> "row " + (row + 1) + ": " + rows.get(row) + " against " + peer.rows.get(row))
        .findFirst();
  }

  private static boolean sameRow(List<@Nullable Object> ours, List<@Nullable Object> theirs) {
    return ours.size() == theirs.size()
        && IntStream.range(0, ours.size()).allMatch(at -> same(ours.get(at), theirs.get(at)));
  }

  /** Disregards which Java class a driver picks for a value. */
  private static boolean same(@Nullable Object ours, @Nullable Object theirs) {
    if (ours == null || theirs == null) {
      return ours == theirs;
    }
    if (ours.toString().equals(theirs.toString())) {
      return true;
    }
    if (!(ours instanceof Number left && theirs instanceof Number right)) {
      return false;
    }
    if (left instanceof Double || right instanceof Double) {
      return Math.abs(left.doubleValue() / right.doubleValue() - 1) <= TOLERANCE
          || left.doubleValue() == right.doubleValue();
    }
    return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString())) == 0;
  }
}
