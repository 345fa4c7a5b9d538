package io.cuboid.examples.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** What a query saves by being prepared, and whether its cached plan survives other commits. */
final class PlanReuse {
  private static final String QUERY =
      "select region, count(*), min(hire_date) from employees where employee_id between %s and %s"
          + " group by region order by region";

  /** It reads few rows and takes long to plan, so a plan that was lost shows in its time. */
  private static final String REPEATED =
      """
      select e.region, count(*), min(m.hire_date)
      from employees e join employees m on m.employee_id = e.employee_id + 1
      where e.employee_id <= 100 and m.employee_id <= 101
        and e.region in (select region from employees where employee_id <= 10)
      group by e.region order by e.region
      """;

  private static final int CALLS = 1_000;
  private static final int WARM_UP_CALLS = 3 * CALLS;
  private static final int CHECKED_CALLS = 100;
  private static final int COMMITS = 301;

  private PlanReuse() {}

  static void run(Data data) throws SQLException, IOException {
    Scoreboard scores = data.scoreboard();
    try (Scratch scratch = Scratch.empty(data, "prepared")) {
      Connection cuboid = scratch.data().cuboid(2);
      Connection duckDb = scratch.data().duckDb(2);
      try (Race race = new Race(cuboid, duckDb)) {
        Joins.loadEmployees(race, scratch.data());
        try (Caller ours = new Caller(cuboid);
            Caller theirs = new Caller(duckDb)) {
          ours.prepared(WARM_UP_CALLS);
          scores.add(
              Score.speed(
                  "A prepared query 1,000 times with new arguments",
                  Race.medians(() -> ours.prepared(CALLS), () -> theirs.prepared(CALLS)),
                  Score.Target.NONE));
          scores.add(againstText("The same, against new text each time", ours, duckDb));
        }
        try (Served server = new Served(scratch.folder());
            Connection http = server.connect();
            Connection postgres = server.connectAsPostgres();
            Caller overHttp = new Caller(http);
            Caller overPostgres = new Caller(postgres)) {
          scores.add(againstText("Prepared against new text, over HTTP", overHttp, duckDb));
          scores.add(
              againstText(
                  "Prepared against new text, over the PostgreSQL protocol", overPostgres, duckDb));
        }
        scores.add(
            Score.cost(
                "A repeated query after a commit to another table, against none",
                afterCommits(cuboid, scratch.connection()),
                Score.Target.NONE));
        race.compare(new Race.Query(REPEATED, true));
      }
    }
  }

  private static Score againstText(String work, Caller caller, Connection peer)
      throws SQLException {
    caller.prepared(WARM_UP_CALLS);
    caller.asText(WARM_UP_CALLS);
    Race.Medians millis = Race.medians(() -> caller.prepared(CALLS), () -> caller.asText(CALLS));
    caller.checkAgainst(peer);
    return Score.cost(work, millis, Score.Target.NONE);
  }

  /** Times single runs: the first after each commit, and the one that follows it. */
  private static Race.Medians afterCommits(Connection reader, Connection writer)
      throws SQLException {
    Race.Work query = () -> Race.readAll(reader, REPEATED);
    Race.execute(writer, "create table other (n integer)");
    for (int call = 0; call < WARM_UP_CALLS; call++) {
      query.run();
    }
    double[] afterCommit = new double[COMMITS];
    double[] afterNone = new double[COMMITS];
    for (int commit = 0; commit < COMMITS; commit++) {
      Race.execute(writer, "insert into other values (" + commit + ")");
      afterCommit[commit] = Race.millis(query);
      afterNone[commit] = Race.millis(query);
    }
    return Race.Medians.of(afterCommit, afterNone);
  }

  /** Runs the query on one connection, never twice with the same range, so no cache can help. */
  private static final class Caller implements AutoCloseable {
    private static final int FIRST_IDS = 7_000;
    private static final int LEAST_WIDTH = 1_000;

    private final Connection connection;
    private final PreparedStatement statement;
    private int calls;

    Caller(Connection connection) throws SQLException {
      this.connection = connection;
      statement = connection.prepareStatement(QUERY.formatted("?", "?"));
    }

    void prepared(int times) throws SQLException {
      for (int call = 0; call < times; call++, calls++) {
        try (ResultSet rows = execute()) {
          Race.readAll(rows);
        }
      }
    }

    void asText(int times) throws SQLException {
      for (int call = 0; call < times; call++, calls++) {
        Race.readAll(connection, text());
      }
    }

    void checkAgainst(Connection peer) throws SQLException {
      for (int call = 0; call < CHECKED_CALLS; call++, calls++) {
        Fingerprint expected = Fingerprint.of(peer, text(), true);
        try (ResultSet rows = execute()) {
          Fingerprint.of(rows, true).mustEqual(expected);
        }
        Fingerprint.of(connection, text(), true).mustEqual(expected);
      }
    }

    private ResultSet execute() throws SQLException {
      statement.setInt(1, firstId());
      statement.setInt(2, lastId());
      return statement.executeQuery();
    }

    private String text() {
      return QUERY.formatted(firstId(), lastId());
    }

    private int firstId() {
      return 1 + calls % FIRST_IDS;
    }

    private int lastId() {
      return firstId() + LEAST_WIDTH + calls / FIRST_IDS;
    }

    @Override
    public void close() throws SQLException {
      statement.close();
    }
  }
}
