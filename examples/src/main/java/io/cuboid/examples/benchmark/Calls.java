package io.cuboid.examples.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Locale;
import java.util.function.IntFunction;

/** What a client pays around the engine's work: for each row, each statement and each JVM. */
final class Calls {
  private static final String SMALL =
      "select region, count(*), min(hire_date) from employees where employee_id <= %d"
          + " group by region order by region";
  private static final int CALLS = 1_000;
  private static final int WARM_UP_CALLS = 3 * CALLS;
  private static final int STARTS = 5;

  private Calls() {}

  static void run(Data data) throws SQLException, IOException, InterruptedException {
    Scoreboard scores = data.scoreboard();
    Connection cuboid = data.cuboid(2);
    Connection duckDb = data.duckDb(2);
    try (Race race = new Race(cuboid, duckDb)) {
      Joins.loadEmployees(race, data);
      String rows =
          "select customer_id, last_name, begin_date, balance, department_id from customer"
              + " where customer_id <= "
              + data.rows() / 10;
      race.compare(new Race.Query(rows, false));
      scores.add(
          Score.speed(
              String.format(Locale.ROOT, "Reading %,d rows through ResultSet", data.rows() / 10),
              Race.medians(() -> readTyped(cuboid, rows), () -> readTyped(duckDb, rows)),
              Score.Target.atLeast(1)));

      race.compare(new Race.Query(SMALL.formatted(CALLS), true));
      scores.add(
          Score.cost(
              "A small query 1,000 times, Cuboid's time over DuckDB's",
              repeated(cuboid, duckDb, call -> SMALL.formatted(CALLS)),
              Score.Target.atMost(5)));
      scores.add(
          Score.cost(
              "The same with another constant each time",
              repeated(cuboid, duckDb, call -> SMALL.formatted(1 + call % CALLS)),
              Score.Target.NONE));
    }
    scores.add(
        Score.speed(
            "From the start of a JVM to that query's answer",
            starts(data),
            Score.Target.atLeast(0.7)));
  }

  private static void readTyped(Connection connection, String sql) throws SQLException {
    long sum = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        sum += rows.getInt(1);
        sum += rows.getString(2).length();
        sum += rows.getObject(3, LocalDate.class).getDayOfMonth();
        sum += rows.getBigDecimal(4).signum();
        sum += rows.getInt(5);
      }
    }
    if (sum == 0) {
      throw new IllegalStateException("No rows were read");
    }
  }

  private static Race.Medians repeated(
      Connection cuboid, Connection duckDb, IntFunction<String> sql) throws SQLException {
    call(cuboid, WARM_UP_CALLS, sql);
    return Race.medians(() -> call(cuboid, CALLS, sql), () -> call(duckDb, CALLS, sql));
  }

  private static void call(Connection connection, int calls, IntFunction<String> sql)
      throws SQLException {
    for (int call = 0; call < calls; call++) {
      Race.readAll(connection, sql.apply(call));
    }
  }

  private static Race.Medians starts(Data data) throws IOException, InterruptedException {
    double[] cuboid = new double[STARTS];
    double[] duckDb = new double[STARTS];
    for (int run = 0; run < STARTS; run++) {
      cuboid[run] =
          FirstAnswer.millis("jdbc:cuboid:" + data.cuboidFolder(), SMALL.formatted(CALLS));
      duckDb[run] =
          FirstAnswer.millis(
              "jdbc:duckdb:" + data.folder().resolve("peer.duckdb"), SMALL.formatted(CALLS));
    }
    return Race.Medians.of(cuboid, duckDb);
  }
}
