package io.cuboid.examples.benchmark;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;

/** Runs work on both engines in turn, with the same threads, and fails if their answers differ. */
final class Race implements AutoCloseable {
  private final Connection cuboid;
  private final Connection duckDb;

  /** One query in each engine's spelling. */
  record Query(String cuboid, String duckDb, boolean ordered) {
    Query(String both, boolean ordered) {
      this(both, both, ordered);
    }
  }

  /** In milliseconds. */
  record Medians(double first, double second) {
    /** Of an odd number of runs. */
    static Medians of(double[] first, double[] second) {
      return new Medians(median(first), median(second));
    }

    private static double median(double[] millis) {
      return Arrays.stream(millis).sorted().toArray()[millis.length / 2];
    }

    void print(String title) {
      System.out.printf(
          "  %-58s %,6.1f ms and %,6.1f ms   %4.2f times%n", title, first, second, first / second);
    }
  }

  /** Work whose time is taken. */
  interface Work {
    void run() throws SQLException;
  }

  Race(Data data, int threads) throws SQLException {
    this(data.cuboid(threads), data.duckDb(threads));
  }

  Race(Connection cuboid, Connection duckDb) {
    this.cuboid = cuboid;
    this.duckDb = duckDb;
  }

  /** Fails if the two answers differ. */
  void compare(Query query) throws SQLException {
    Fingerprint.of(cuboid, query.cuboid, query.ordered)
        .mustEqual(Fingerprint.of(duckDb, query.duckDb, query.ordered));
  }

  /** Prints the median times of a query that both have warmed up on. */
  void warm(String title, Query query) throws SQLException {
    Medians millis = time(query);
    print(title, millis.first, millis.second);
  }

  /** Compares the answers, and returns Cuboid's median time and DuckDB's. */
  Medians time(Query query) throws SQLException {
    Stopwatch ours = new Stopwatch(() -> readAll(cuboid, query.cuboid));
    Stopwatch theirs = new Stopwatch(() -> readAll(duckDb, query.duckDb));
    long start = System.nanoTime();
    Fingerprint answer = Fingerprint.of(duckDb, query.duckDb, query.ordered);
    // DuckDB has nothing to compile, so for a slow query this run is warm-up enough.
    theirs.warmedUpFor((System.nanoTime() - start) / 1e6);
    Fingerprint.of(cuboid, query.cuboid, query.ordered).mustEqual(answer);
    return Stopwatch.inTurn(ours, theirs);
  }

  /** Prints the median time of Cuboid's EXPLAIN of a query. */
  void planning(String title, String sql) throws SQLException {
    Medians millis = medians(() -> readAll(cuboid, "explain " + sql), () -> {});
    System.out.printf("  %-44s Cuboid %,9.0f ms%n", title, millis.first);
  }

  /** Runs two pieces of work in turn, first to warm up and then against the clock. */
  static Medians medians(Work first, Work second) throws SQLException {
    return Stopwatch.inTurn(new Stopwatch(first), new Stopwatch(second));
  }

  /** Prints the times of a single run. */
  void once(String title, Query query) throws SQLException {
    Medians millis = once(query);
    print(title, millis.first, millis.second);
  }

  /** The times of a single run, which include taking the answers' fingerprints. */
  Medians once(Query query) throws SQLException {
    long start = System.nanoTime();
    Fingerprint answer = Fingerprint.of(cuboid, query.cuboid, query.ordered);
    long middle = System.nanoTime();
    answer.mustEqual(Fingerprint.of(duckDb, query.duckDb, query.ordered));
    return new Medians((middle - start) / 1e6, (System.nanoTime() - middle) / 1e6);
  }

  void executeOnBoth(String sql) throws SQLException {
    execute(cuboid, sql);
    execute(duckDb, sql);
  }

  /** Returns the milliseconds taken. */
  double executeOnCuboid(String sql) throws SQLException {
    return millis(() -> execute(cuboid, sql));
  }

  /** Returns the milliseconds taken. */
  double executeOnDuckDb(String sql) throws SQLException {
    return millis(() -> execute(duckDb, sql));
  }

  static double millis(Work work) throws SQLException {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  /** Runs a query and fetches every value. */
  static void readAll(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      readAll(rows);
    }
  }

  /** Returns the number of rows. */
  static long readAll(ResultSet rows) throws SQLException {
    int columns = rows.getMetaData().getColumnCount();
    long count = 0;
    for (; rows.next(); count++) {
      for (int column = 1; column <= columns; column++) {
        rows.getObject(column);
      }
    }
    return count;
  }

  static void print(String title, double cuboidMillis, double duckDbMillis) {
    System.out.printf(
        "  %-44s Cuboid %,9.0f ms   DuckDB %,9.0f ms   ratio %5.2f%n",
        title, cuboidMillis, duckDbMillis, duckDbMillis / cuboidMillis);
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    try (cuboid) {
      duckDb.close();
    }
  }
}
