package io.cuboid.examples.benchmark;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The kinds of query that cubes make of one wide table, all in one JVM as in a BI server. */
final class CubeWork {
  private static final int WARM_UP_ROUNDS = 2;

  private record Task(String title, Race.Query query, double target) {
    Task(String title, String sql, double target) {
      this(title, new Race.Query(sql, sql.contains("order by")), target);
    }
  }

  private static final List<Task> TASKS =
      List.of(
          new Task("The wide-table query", WideTableQuery.over("customer"), 12),
          new Task(
              "The same with skewed values and 10% NULLs", WideTableQuery.over(Skewed.TABLE), 5),
          new Task(
              "Sum, count and average by two keys, no filter",
              "select department_id, job_id, sum(balance), count(*), avg(balance)"
                  + " from customer group by 1, 2",
              4),
          new Task(
              "CUBE of four dimensions",
              "select department_id, job_id, year(begin_date), flag1, sum(balance), count(*)"
                  + " from customer group by cube (department_id, job_id, year(begin_date), flag1)",
              4),
          new Task(
              "Exact distinct last names by department",
              "select department_id, count(distinct last_name) from customer group by 1",
              5),
          new Task(
              "Five million groups, top ten",
              // Balances are random, so the groups come in no order.
              "select mod(balance, 50000) as k, count(*), sum(balance) as total from customer"
                  + " group by 1 order by total desc, k limit 10",
              1.5),
          new Task(
              "Five million groups of consecutive ids, top ten",
              "select mod(customer_id, 5000000) as k, count(*), sum(balance) as total from customer"
                  + " group by 1 order by total desc, k limit 10",
              1.5),
          new Task(
              "Top 100 rows by balance, every column",
              "select * from customer order by balance desc, customer_id limit 100",
              1),
          new Task(
              "Top 100 rows by balance",
              "select customer_id, first_name, last_name, begin_date, balance from customer"
                  + " order by balance desc, customer_id limit 100",
              1));

  private CubeWork() {}

  static void run(Data data) throws SQLException {
    warmUp(data);
    try (Race race = new Race(data, 2)) {
      for (Task task : TASKS) {
        data.scoreboard()
            .add(Score.speed(task.title, race.time(task.query), Score.Target.atLeast(task.target)));
      }
      vary(race, Variation.all(), data.scoreboard());
    }
  }

  /** Shows the JIT every shape before any is timed, so that no kernel is compiled for one alone. */
  static void warmUp(Data data) throws SQLException {
    try (Connection connection = data.tenth().cuboid(2)) {
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        for (Task task : TASKS) {
          Race.readAll(connection, task.query.cuboid());
        }
        for (Variation variation : Variation.all()) {
          Race.readAll(connection, variation.sql());
        }
      }
    }
  }

  private static void vary(Race race, List<Variation> variations, Scoreboard scoreboard)
      throws SQLException {
    List<Score> scores = new ArrayList<>();
    for (Variation variation : variations) {
      Race.Medians millis = race.time(new Race.Query(variation.sql(), false));
      System.out.println("  " + variation.sql());
      Race.print(variation.title(), millis.first(), millis.second());
      scores.add(
          Score.speed(
              "The worst variation: " + variation.title(), millis, Score.Target.atLeast(2)));
    }
    double meanLog =
        scores.stream().mapToDouble(score -> Math.log(score.figure())).average().orElseThrow();
    scoreboard.add(
        Score.summary(
            scores.size() + " variations of the wide-table query, geometric mean",
            Math.exp(meanLog),
            Score.Target.atLeast(4)));
    scoreboard.add(Collections.min(scores, Comparator.comparingDouble(Score::figure)));
  }
}
