package io.cuboid.examples.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** How statements that consult the whole catalog grow with it. Cuboid is its own peer here. */
final class LargeCatalog {
  private static final int OBJECTS = 2_000;
  private static final Score.Target TARGET = Score.Target.atMost(15);

  /** Ten objects, each named with the number of its group. */
  private static final String GROUP =
      """
      CREATE TABLE orders_# (id INT, buyer_id INT, day DATE, amount DECIMAL(8,2));
      CREATE TABLE buyers_# (id INT, city VARCHAR, region VARCHAR);
      CREATE TABLE visits_# (day DATE, city VARCHAR, pages INT);
      CREATE TABLE stock_# (day DATE, sku VARCHAR, units INT);
      CREATE TABLE notes_# (id INT, note VARCHAR);
      CREATE VIEW large_# AS SELECT * FROM orders_# WHERE amount > 100;
      CREATE VIEW placed_# AS
        SELECT o.day, b.city, o.amount FROM orders_# o JOIN buyers_# b ON b.id = o.buyer_id;
      CREATE VIEW by_city_# AS SELECT city, SUM(amount) AS total FROM placed_# GROUP BY city;
      CREATE VIEW held_# AS SELECT sku, MAX(units) AS units FROM stock_# GROUP BY sku;
      CREATE CUBE trade_# AS
        FACT sales (FROM placed_# DIMENSIONS (day, city) MEASURES (SUM(amount) AS revenue)),
        FACT traffic (FROM visits_# DIMENSIONS (day, city) MEASURES (COUNT(*) AS visits))
        TIME day
      """;

  private static final int GROUP_OBJECTS = 10;
  private static final int GROUP_COLUMNS = 30;

  private final Connection connection;
  private final int groups;

  private LargeCatalog(Connection connection, int objects) throws SQLException {
    this.connection = connection;
    groups = objects / GROUP_OBJECTS;
    for (int group = 0; group < groups; group++) {
      for (String definition : GROUP.replace("#", Integer.toString(group)).split(";", -1)) {
        Race.execute(connection, definition);
      }
    }
  }

  static void run(Data data) throws SQLException, IOException {
    try (Scratch first = Scratch.empty(data, "large-catalog");
        Scratch second = Scratch.empty(data, "small-catalog")) {
      LargeCatalog large = new LargeCatalog(first.connection(), OBJECTS);
      LargeCatalog small = new LargeCatalog(second.connection(), OBJECTS / 10);
      Scoreboard scores = data.scoreboard();
      scores.add(
          Score.cost(
              "DROP TABLE among 2,000 objects, against 200",
              Stopwatch.inTurn(large.dropping(), small.dropping()),
              TARGET));
      scores.add(
          Score.cost(
              "information_schema.columns among 2,000 objects, against 200",
              Stopwatch.inTurn(large.listing(), small.listing()),
              TARGET));
    }
  }

  private Stopwatch dropping() {
    return new Stopwatch(this::createSpare, this::dropSpare);
  }

  /** The catalog changes before each run, so that an earlier run's listing cannot be reused. */
  private Stopwatch listing() {
    return new Stopwatch(
        () -> {
          createSpare();
          dropSpare();
        },
        this::listColumns);
  }

  /** Fails if the last drop left the table in place. */
  private void createSpare() throws SQLException {
    Race.execute(connection, "CREATE TABLE spare (id INT)");
  }

  private void dropSpare() throws SQLException {
    Race.execute(connection, "DROP TABLE spare");
  }

  private void listColumns() throws SQLException {
    int listed = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM information_schema.columns")) {
      while (rows.next()) {
        listed += rows.getString("table_schema").equals("main") ? 1 : 0;
      }
    }
    if (listed != groups * GROUP_COLUMNS) {
      throw new IllegalStateException(
          "The listing has " + listed + " of " + groups * GROUP_COLUMNS + " columns");
    }
  }
}
