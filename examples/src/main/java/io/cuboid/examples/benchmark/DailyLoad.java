package io.cuboid.examples.benchmark;

import io.cuboid.cli.demo.Customers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** What appends cost a large table, at the time and afterwards. Cuboid is its own peer here. */
final class DailyLoad {
  private static final int SMALL_TABLE_ROWS = 1_000_000;
  private static final int DAY_ROWS = 10_000;
  private static final int APPENDS = 1_000;
  private static final int APPEND_ROWS = 1_000;

  private DailyLoad() {}

  static void run(Data data) throws SQLException, IOException {
    Path csv = data.folder().resolve("new.csv");
    Customers.write(csv, data.rows() + 1, data.rows() + APPENDS * APPEND_ROWS);
    try (Scratch atOnce = Scratch.copyOf(data, "at-once");
        Scratch inParts = Scratch.copyOf(data, "in-parts")) {
      for (Connection connection : new Connection[] {atOnce.connection(), inParts.connection()}) {
        Race.execute(connection, "CREATE TABLE fresh (" + Customers.COLUMNS + ")");
        Race.execute(
            connection, "INSERT INTO fresh SELECT * FROM read_csv(" + Data.literal(csv) + ")");
      }
      Race.execute(atOnce.connection(), append("customer", data.rows(), APPENDS * APPEND_ROWS));
      for (int part = 0; part < APPENDS; part++) {
        Race.execute(
            inParts.connection(),
            append("customer", data.rows() + part * APPEND_ROWS, APPEND_ROWS));
      }
      String query = WideTableQuery.cuboid("");
      Fingerprint.of(inParts.connection(), query, false)
          .mustEqual(Fingerprint.of(atOnce.connection(), query, false));
      Race.medians(
              () -> Race.readAll(inParts.connection(), query),
              () -> Race.readAll(atOnce.connection(), query))
          .print("Wide-table query after 1,000 appends, against one");

      Connection connection = atOnce.connection();
      Race.execute(
          connection, "CREATE TABLE small AS SELECT * FROM customer LIMIT " + SMALL_TABLE_ROWS);
      Race.medians(
              () -> Race.execute(connection, append("customer", data.rows(), DAY_ROWS)),
              () -> Race.execute(connection, append("small", data.rows(), DAY_ROWS)))
          .print("Appending 10,000 rows to customer, against to a million");
    } finally {
      Files.delete(csv);
    }
  }

  private static String append(String table, int afterId, int rows) {
    return String.format(
        "INSERT INTO %s SELECT * FROM fresh WHERE customer_id BETWEEN %s AND %s",
        table, afterId + 1, afterId + rows);
  }
}
