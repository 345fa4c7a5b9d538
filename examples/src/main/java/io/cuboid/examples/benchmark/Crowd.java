package io.cuboid.examples.benchmark;

import io.cuboid.cli.demo.Customers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Many clients of one server, whose table grows while they query it. Every append adds the same
 * rows, so DuckDB's answers for the table and for those rows give the right answer at any moment.
 */
final class Crowd {
  private static final int CLIENTS = 50;
  private static final int[] FEWER_CLIENTS = {1, 2, 4, 10, 25};
  private static final int APPEND_ROWS = 1_000;
  private static final Duration BETWEEN_APPENDS = Duration.ofSeconds(1);

  /** A query, with its answer before any append and the part that one append adds. */
  private record Question(String sql, Totals before, Totals eachAppend) {}

  private final Served server;
  private final List<Question> questions;
  private volatile int appendsBegun;
  private volatile int appendsDone;

  private Crowd(Served server, List<Question> questions) {
    this.server = server;
    this.questions = questions;
  }

  static void run(Data data, Duration length)
      throws SQLException, IOException, InterruptedException {
    Path csv = data.folder().resolve("new.csv");
    Customers.write(csv, data.rows() + 1, data.rows() + APPEND_ROWS);
    try (Scratch scratch = Scratch.copyOf(data, "crowd");
        Served server = new Served(scratch.folder())) {
      Race.execute(scratch.connection(), "CREATE TABLE fresh (" + Customers.COLUMNS + ")");
      Race.execute(
          scratch.connection(),
          "INSERT INTO fresh SELECT * FROM read_csv(" + Data.literal(csv) + ")");
      new Crowd(server, questions(data, csv)).compareCounts(length);
    } finally {
      Files.delete(csv);
    }
  }

  private static List<Question> questions(Data data, Path csv) throws SQLException {
    List<Question> questions = new ArrayList<>();
    try (Connection peer = data.duckDb(2)) {
      Race.execute(peer, "CREATE TEMPORARY TABLE fresh (" + Customers.COLUMNS + ")");
      Race.execute(peer, "COPY fresh FROM " + Data.literal(csv) + " (HEADER)");
      for (Race.Query query : mix(data.rows())) {
        questions.add(
            new Question(
                query.cuboid(),
                Totals.of(peer, query.duckDb()),
                Totals.of(peer, query.duckDb().replaceFirst("\\bcustomer\\b", "fresh"))));
      }
    }
    return questions;
  }

  private static List<Race.Query> mix(int rows) {
    String totals = "select %s, sum(balance), count(*) from customer where %s group by all";
    return List.of(
        WideTableQuery.withHint(""),
        new Race.Query(totals.formatted("department_name, job_title", "flag2 = '1'"), false),
        new Race.Query(
            """
            call olap('customer', '{group: ["begin_year"], slice: [{dim: "job_id", value: "SA_REP"}],
              aggregate: [{func: "sum", field: "balance", alias: "s"}, {func: "count", field: "customer_id", alias: "n"}]}')
            """,
            totals.formatted("year(begin_date)", "job_id = 'SA_REP'"),
            false),
        new Race.Query(totals.formatted("job_id", "customer_id > " + (rows - 100_000)), false),
        new Race.Query(
            totals.formatted(
                "customer_id, last_name, phone_number",
                "customer_id between " + rows / 2 + " and " + (rows / 2 + 199)),
            false));
  }

  private void compareCounts(Duration length) throws InterruptedException {
    Duration trial = length.dividedBy(15);
    queriesPerSecond(2, trial);
    double best = 0;
    for (int clients : FEWER_CLIENTS) {
      double rate = queriesPerSecond(clients, trial);
      System.out.printf("  %2d clients: %,7.1f queries a second%n", clients, rate);
      best = Math.max(best, rate);
    }
    double rate = queriesPerSecond(CLIENTS, length);
    System.out.printf(
        "  %2d clients: %,7.1f queries a second for %d s, %.2f of the best before%n",
        CLIENTS, rate, length.toSeconds(), rate / best);
    System.out.printf("  No error and no wrong answer, during %,d appends%n", appendsDone);
  }

  private double queriesPerSecond(int clients, Duration length) throws InterruptedException {
    long start = System.nanoTime();
    long end = start + length.toNanos();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Callable<Integer>> work =
          IntStream.range(0, clients)
              .<Callable<Integer>>mapToObj(client -> () -> ask(client, end))
              .toList();
      Future<Integer> appending = threads.submit(() -> append(end));
      long queries = 0;
      for (Future<Integer> client : threads.invokeAll(work)) {
        queries += client.get();
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      appending.get();
      return queries / seconds;
    } catch (ExecutionException e) {
      throw new IllegalStateException("A client failed", e);
    } finally {
      threads.shutdown();
    }
  }

  /** Runs whole rounds, so that every count of clients is timed on the same mix. */
  private int ask(int client, long end) throws SQLException {
    int asked = 0;
    try (Connection connection = server.connect()) {
      while (asked % questions.size() != 0 || System.nanoTime() < end) {
        Question question = questions.get((client + asked++) % questions.size());
        int fewest = appendsDone;
        Totals answer = Totals.of(connection, question.sql());
        if (IntStream.rangeClosed(fewest, appendsBegun)
            .mapToObj(appends -> question.before().after(appends, question.eachAppend()))
            .noneMatch(answer::equals)) {
          throw new IllegalStateException("A wrong answer to " + question.sql());
        }
      }
    }
    return asked;
  }

  private int append(long end) throws SQLException, InterruptedException {
    try (Connection connection = server.connect()) {
      while (System.nanoTime() < end) {
        appendsBegun = appendsDone + 1;
        Race.execute(connection, "INSERT INTO customer SELECT * FROM fresh");
        appendsDone = appendsBegun;
        Thread.sleep(BETWEEN_APPENDS.toMillis());
      }
    }
    return appendsDone;
  }
}
