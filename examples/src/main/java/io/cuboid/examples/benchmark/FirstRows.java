package io.cuboid.examples.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** How long a tool waits to show a table's first page, for the large table and for a small one. */
final class FirstRows {
  private static final int PAGE_ROWS = 200;

  /** The work is so short that the usual warm-up would leave it uncompiled. */
  private static final int WARM_UP_PAGES = 200;

  private FirstRows() {}

  static void run(Data data) throws SQLException, IOException {
    try (Scratch scratch = Scratch.copyOf(data, "first-rows");
        Served server = new Served(scratch.folder());
        Connection remote = server.connect()) {
      Race.execute(scratch.connection(), "CREATE TABLE small AS SELECT * FROM customer LIMIT 1000");
      compare("In process", scratch.connection());
      compare("From a server", remote);
    }
  }

  private static void compare(String title, Connection connection) throws SQLException {
    Race.Work large = () -> readPage(connection, "customer");
    Race.Work small = () -> readPage(connection, "small");
    for (int page = 0; page < WARM_UP_PAGES; page++) {
      large.run();
      small.run();
    }
    Race.medians(large, small).print(title + ", against a table of 1,000 rows");
  }

  /** As DBeaver does it, with no LIMIT in the text. */
  private static void readPage(Connection connection, String table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(PAGE_ROWS);
      ResultSet rows = statement.executeQuery("SELECT * FROM " + table);
      long read = Race.readAll(rows);
      if (read != PAGE_ROWS) {
        throw new IllegalStateException("A page of " + table + " has " + read + " rows");
      }
    }
  }
}
