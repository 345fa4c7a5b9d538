package io.cuboid.examples.benchmark;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.Random;

/**
 * Queries that must spill in Cuboid's heap. DuckDB, the check on the answers, is not held to it.
 */
final class LargeWork {
  private static final int LIST_VALUES = 100_000;

  private LargeWork() {}

  static void run(Data data) throws SQLException {
    int fifth = data.rows() / 5;
    // Multiplying by a prime scatters the ids, so that neither order nor density helps.
    String scattered = "mod(cast(customer_id as bigint) * 7919, " + fifth + ") * 1009";
    try (Race race = new Race(data, 2)) {
      String groups = "select " + scattered + ", count(*), sum(balance) from customer group by 1";
      data.scoreboard()
          .add(
              Score.speed(
                  String.format("%,d groups, spilling", fifth),
                  race.once(new Race.Query(groups, false)),
                  Score.Target.atLeast(0.8)));
      race.once(
          String.format("Sort of %,d rows", data.rows() / 2),
          new Race.Query(
              "select customer_id, last_name, balance from customer where customer_id <= "
                  + data.rows() / 2
                  + " order by balance, customer_id",
              true));
      join(race, fifth, scattered);
      longList(race, data);
    }
  }

  private static void join(Race race, int rows, String key) throws SQLException {
    String columns = " as select " + key + " as k, customer_id, last_name, balance from customer";
    race.executeOnBoth("create or replace table early" + columns + " where customer_id <= " + rows);
    race.executeOnBoth(
        "create or replace table late"
            + columns
            + String.format(" where customer_id between %d and %d", 2 * rows + 8, 3 * rows + 7));
    race.once(
        String.format("Join of two tables of %,d rows", rows),
        new Race.Query(
            "select e.customer_id, e.last_name, e.balance, l.customer_id, l.last_name, l.balance"
                + " from early e join late l on e.k = l.k",
            false));
    race.executeOnBoth("drop table early");
    race.executeOnBoth("drop table late");
  }

  private static void longList(Race race, Data data) throws SQLException {
    String ids =
        new Random(1)
            .ints(LIST_VALUES, 1, data.rows())
            .mapToObj(Integer::toString)
            .collect(joining(","));
    String sql = "select count(*), sum(balance) from customer where customer_id in (" + ids + ")";
    race.once(String.format("IN list of %,d values", LIST_VALUES), new Race.Query(sql, false));
    race.planning("Planning it, warm", sql);
  }
}
