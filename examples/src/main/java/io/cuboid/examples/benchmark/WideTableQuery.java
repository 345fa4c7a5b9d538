package io.cuboid.examples.benchmark;

import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;

/** The headline workload: five filters that pass 3% of the rows, and three keys. */
final class WideTableQuery {
  private static final String TEMPLATE =
      """
      select job_id, department_id, year(begin_date)*100+month(begin_date) begin_month,
             sum(balance) sum, count(customer_id) count
      from %s
      where job_id in ('AD_VP','FI_MGR','AC_MGR','SA_MAN','SA_REP')
        and department_id in (10,20,50,60,70,80)
        and (begin_date between %s and %s)
        and flag1='1' and flag8='1'
      group by job_id, department_id, year(begin_date)*100+month(begin_date)
      """;

  /** DuckDB has no {@code timestamp()} function; it gets plain dates, which need no cast. */
  private static String duckDb(String from) {
    return String.format(TEMPLATE, from, "date '2002-01-01'", "date '2020-12-31'");
  }

  /** The JIT takes this long over the code that runs once for each segment or row group. */
  private static final int RUNS_TO_SETTLE = 100;

  private WideTableQuery() {}

  /** The first answer of a new JVM, the speed of an old one, and the gain from a second thread. */
  static void mapped(Data data) throws SQLException {
    Race.Query query = withHint("");
    double cuboidFirst =
        Race.millis(
            () -> {
              try (Connection connection = data.cuboid(2)) {
                Race.readAll(connection, query.cuboid());
              }
            });
    double duckDbFirst =
        Race.millis(
            () -> {
              try (Connection connection = data.duckDb(2)) {
                Race.readAll(connection, query.duckDb());
              }
            });
    data.scoreboard()
        .add(
            Score.speed(
                "The wide-table query as a JVM's first, connecting included",
                new Race.Medians(cuboidFirst, duckDbFirst),
                Score.Target.NONE));
    CubeWork.warmUp(data);
    Connection connection = data.cuboid(2);
    try (Race race = new Race(connection, data.duckDb(2))) {
      for (int run = 0; run < RUNS_TO_SETTLE; run++) {
        Race.readAll(connection, query.cuboid());
      }
      data.scoreboard()
          .add(
              Score.speed(
                  "The wide-table query after a mixed warm-up and " + RUNS_TO_SETTLE + " more runs",
                  race.time(query),
                  Score.Target.atLeast(12)));
    }
    try (Connection one = data.cuboid(1);
        Connection two = data.cuboid(2)) {
      data.scoreboard()
          .add(
              Score.cost(
                  "The wide-table query on one thread, over two",
                  medians(one, query.cuboid(), two, query.cuboid()),
                  Score.Target.NONE));
    }
  }

  static void external(Data data) throws SQLException {
    Race.Query streamed = withHint("/*+ external*/ /*+parallel (2) */");
    Connection connection = data.cuboid(2);
    try (Race race = new Race(connection, data.duckDb(2))) {
      race.compare(streamed);
      data.scoreboard()
          .add(
              Score.cost(
                  "The wide-table query under the hint `external`, over mapped",
                  medians(connection, streamed.cuboid(), connection, cuboid("")),
                  Score.Target.atMost(2)));
    }
  }

  /** What ten times the rows cost in time, and in heap that stays while the database is open. */
  static void growth(Data data) throws SQLException {
    String sql = cuboid("");
    try (Connection large = data.cuboid(2);
        Connection small = data.tenth().cuboid(2)) {
      data.scoreboard()
          .add(
              Score.cost(
                  "The wide-table query, over the same on a tenth of the rows",
                  medians(large, sql, small, sql),
                  Score.Target.atMost(12)));
    }
    double small = retainedMegabytes(data.tenth(), sql);
    double large = retainedMegabytes(data, sql);
    data.scoreboard()
        .add(
            new Score(
                "Heap retained after it, in MB more than on a tenth of the rows",
                String.format("%.1f MB", large),
                String.format("%.1f MB", small),
                large - small,
                Score.Target.atMost(64)));
  }

  static String cuboid(String hint) {
    return withHint(hint).cuboid();
  }

  static Race.Query withHint(String hint) {
    return new Race.Query(over(hint + " customer").cuboid(), duckDb("customer"), false);
  }

  static Race.Query over(String from) {
    return new Race.Query(
        String.format(
            TEMPLATE, from, "timestamp('2002-01-01 00:00:00')", "timestamp('2020-12-31 23:59:59')"),
        duckDb(from),
        false);
  }

  private static Race.Medians medians(
      Connection first, String firstSql, Connection second, String secondSql) throws SQLException {
    return Race.medians(() -> Race.readAll(first, firstSql), () -> Race.readAll(second, secondSql));
  }

  private static double retainedMegabytes(Data data, String sql) throws SQLException {
    try (Connection connection = data.cuboid(2)) {
      Race.readAll(connection, sql);
      System.gc();
      return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
    }
  }
}
