package io.cuboid.examples.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Rollups against DuckDB on the facts, and how a join of facts grows with its groups. */
final class Cubes {
  private static final String CUBE =
      """
      CREATE CUBE accounts AS
        FACT customers (
          FROM customer
          DIMENSIONS (begin_date AS day, department_id AS department_id, job_id AS job_id)
          MEASURES (SUM(balance) AS total, COUNT(*) AS opened, COUNT(DISTINCT last_name) AS families))
        TIME day
      """;

  private static final String ROLLUP =
      """
      CREATE ROLLUP accounts_summary ON accounts
      GROUP BY GROUPING SETS ((DATE_TRUNC('month', day), department_id), (department_id, job_id))
      """;

  private static final Race.Query MONTHLY =
      new Race.Query(
          "select year(day), month(day), measure(total), measure(opened) from accounts group by 1, 2",
          "select year(begin_date), month(begin_date), sum(balance), count(*) from customer group by 1, 2",
          false);

  private static final Race.Query DISTINCT =
      new Race.Query(
          "select department_id, measure(families) from accounts group by 1",
          "select department_id, count(distinct last_name) from customer group by 1",
          false);

  private static final int MOST_GROUPS = 1_000_000;

  private Cubes() {}

  static void run(Data data) throws SQLException, IOException {
    try (Scratch scratch = Scratch.copyOf(data, "cubes");
        Race race = new Race(scratch.connection(), data.duckDb(2))) {
      Connection connection = scratch.connection();
      Race.execute(connection, CUBE);
      System.out.printf(
          "  %-44s Cuboid %,9.0f ms%n", "Building the rollup", race.executeOnCuboid(ROLLUP));
      mustReadTheRollup(connection, MONTHLY.cuboid());
      race.warm("Sum and count by month, from the rollup", MONTHLY);
      mustReadTheRollup(connection, DISTINCT.cuboid());
      race.warm("Distinct last names by department, likewise", DISTINCT);

      int groups = Math.min(MOST_GROUPS, data.rows() / 4);
      String many = threeFacts(race, "many", groups);
      String few = threeFacts(race, "few", groups / 10);
      Race.Medians millis =
          Race.medians(() -> Race.readAll(connection, many), () -> Race.readAll(connection, few));
      System.out.printf(
          "  Three facts of %,d groups each, against %,d: %,.0f ms and %,.0f ms   %.1f times%n",
          groups, groups / 10, millis.first(), millis.second(), millis.first() / millis.second());
    }
  }

  /** Makes a cube of three facts that share most of their keys, and returns a checked query. */
  private static String threeFacts(Race race, String cube, int groups) throws SQLException {
    StringBuilder facts = new StringBuilder();
    for (int fact = 0; fact < 3; fact++) {
      // Multiplying by a prime scatters the keys, so that neither order nor density helps.
      String rows =
          String.format(
              "table %s%d as select (mod(cast(customer_id as bigint) * 7919, %d) + %d) * 1009 as k,"
                  + " balance from customer where customer_id between %d and %d",
              cube, fact, groups, fact * groups / 20, fact * groups + 1, (fact + 1) * groups);
      race.executeOnCuboid("create " + rows);
      race.executeOnDuckDb("create temporary " + rows);
      facts.append(
          String.format(
              " %s fact f%3$d (from %2$s%3$d dimensions (k as k) measures (sum(balance) as m%3$d))",
              fact == 0 ? "" : "full join", cube, fact));
    }
    race.executeOnCuboid("create cube " + cube + " as" + facts);
    String sql = "select k, measure(m0), measure(m1), measure(m2) from " + cube + " group by k";
    race.compare(
        new Race.Query(
            sql,
            String.format(
                "select * from (select k, sum(balance) from %1$s0 group by k)"
                    + " full join (select k, sum(balance) from %1$s1 group by k) using (k)"
                    + " full join (select k, sum(balance) from %1$s2 group by k) using (k)",
                cube),
            false));
    return sql;
  }

  private static void mustReadTheRollup(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet plan = statement.executeQuery("explain " + sql)) {
      while (plan.next()) {
        if (plan.getString(1).contains("Scan main.accounts_summary")) {
          return;
        }
      }
    }
    throw new IllegalStateException("No rollup answers " + sql);
  }
}
