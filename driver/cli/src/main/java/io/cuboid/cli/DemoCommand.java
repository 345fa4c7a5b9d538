package io.cuboid.cli;

import io.cuboid.cli.demo.AccountsCube;
import io.cuboid.cli.demo.Customers;
import io.cuboid.cli.demo.OverviewReport;
import io.cuboid.cli.demo.SmallTables;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code demo}: makes a database of made-up customers, and queries it. */
@Command(name = "demo", description = "Make a database of made-up customers, and query it.")
final class DemoCommand implements Callable<Integer> {
  /** Marks a folder whose files and tables the demo may replace. */
  private static final String MARKER = ".cuboid-demo";

  private static final int ROWS_SHOWN = 5;
  private static final int RUNS = 5;

  private static final String WIDE_TABLE_QUERY =
      """
      SELECT job_id, department_id, year(begin_date) * 100 + month(begin_date) begin_month,
             sum(balance) sum, count(customer_id) count
      FROM /*+ parallel(2) */ customer
      WHERE job_id IN ('AD_VP', 'FI_MGR', 'AC_MGR', 'SA_MAN', 'SA_REP')
        AND department_id IN (10, 20, 50, 60, 70, 80)
        AND begin_date BETWEEN DATE '2002-01-01' AND DATE '2020-12-31'
        AND flag1 = '1' AND flag8 = '1'
      GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
      """;

  private static final String OLAP_CALL =
      """
      CALL olap('customer', '{
        group: ["job_id", "department_id", "begin_yearmonth"],
        aggregate: [{func: "sum", field: "balance", alias: "sum"},
                    {func: "count", field: "customer_id", alias: "count"}],
        slice: [{dim: "job_id", value: ["AD_VP", "FI_MGR", "AC_MGR", "SA_MAN", "SA_REP"]},
                {dim: "department_id", value: [10, 20, 50, 60, 70, 80]},
                {dim: "begin_date", interval: [date("2002-01-01"), date("2020-12-31")]},
                {dim: "flag1", value: "1"}, {dim: "flag8", value: "1"}]}')
      """;

  private static final String JOIN =
      """
      SELECT e.region, count(*) customers, sum(c.balance) balance
      FROM customer c JOIN files.employees e ON c.employee_id = e.employee_id
      GROUP BY e.region ORDER BY e.region
      """;

  private final StandardStreams terminal;

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "A new or empty folder, or an earlier demo's. Default: cuboid-demo.")
  Path folder = Path.of("cuboid-demo");

  @Option(names = "--rows", paramLabel = "N", description = "How many customers. Default: 1000000.")
  int rows = 1_000_000;

  DemoCommand(StandardStreams terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws SQLException, IOException {
    folder = folder.toAbsolutePath().normalize();
    if (rows < 1) {
      terminal.say("--rows must be 1 or more");
      return ExitCode.USAGE;
    }
    if (!claimFolder()) {
      terminal.say(folder + " is in use; give the demo a new or empty folder");
      return ExitCode.USAGE;
    }
    String url = "jdbc:cuboid:" + folder;
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      execute(statement, AccountsCube.REMOVAL);
      load(statement);
      show(statement, "The wide-table query", WIDE_TABLE_QUERY);
      show(statement, "The same, as an olap request", OLAP_CALL);
      show(statement, "A join with the file employees.csv", JOIN);
      defineCube(statement);
      show(statement, "Growth year on year, which the rollup answers", AccountsCube.QUERY);
      statement.execute(OverviewReport.DEFINITION);
    }
    print("\nFor the page, with a saved report, run: java -jar cuboid.jar serve " + folder);
    print("\nOpen this database in a BI tool, with cuboid.jar as the driver and the URL\n" + url);
    return ExitCode.OK;
  }

  private boolean claimFolder() throws IOException {
    if (Files.exists(folder.resolve(MARKER))) {
      return true;
    }
    if (Files.isRegularFile(folder)) {
      return false;
    }
    try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
      if (entries.findAny().isPresent()) {
        return false;
      }
    }
    Files.createFile(folder.resolve(MARKER));
    return true;
  }

  private void load(Statement statement) throws SQLException, IOException {
    Path csv = folder.resolve("new_customers.csv");
    try {
      long start = System.nanoTime();
      SmallTables.write(folder);
      Customers.write(csv, 1, rows);
      print(ScriptRunner.summary("Generated " + ScriptRunner.rows(rows) + " as CSV", start));

      start = System.nanoTime();
      statement.execute("CREATE OR REPLACE TABLE customer (" + Customers.COLUMNS + ")");
      statement.execute("INSERT INTO customer SELECT * FROM files.new_customers");
      print(ScriptRunner.summary("Stored them as the table customer", start));
    } finally {
      Files.deleteIfExists(csv);
    }
  }

  private void defineCube(Statement statement) throws SQLException, IOException {
    print("\n-- A cube of two facts, and a rollup");
    print(String.join(";\n", AccountsCube.DEFINITIONS) + "\n");
    long start = System.nanoTime();
    execute(statement, AccountsCube.TABLES);
    execute(statement, AccountsCube.DEFINITIONS);
    print(ScriptRunner.summary("Built them", start));
  }

  private static void execute(Statement statement, List<String> statements) throws SQLException {
    for (String sql : statements) {
      statement.execute(sql);
    }
  }

  private void show(Statement statement, String title, String sql)
      throws SQLException, IOException {
    print("\n-- " + title + "\n" + sql);
    List<Long> millis = new ArrayList<>();
    long count = 0;
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      try (ResultSet result = statement.executeQuery(sql)) {
        Writer out = run == 0 ? terminal.out() : Writer.nullWriter();
        count = new TableOutput(out).write(result, ROWS_SHOWN);
      }
      millis.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
    String times = millis.stream().map(String::valueOf).collect(Collectors.joining(", "));
    print("(" + ScriptRunner.rows(count) + "; " + RUNS + " runs took " + times + " ms)");
  }

  private void print(String line) throws IOException {
    terminal.out().append(line).append('\n').flush();
  }
}
