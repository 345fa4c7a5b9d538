package io.cuboid.examples.benchmark;

import io.cuboid.examples.benchmark.suite.H2oGroupBy;
import io.cuboid.examples.benchmark.suite.PageViews;
import io.cuboid.examples.benchmark.suite.StarSchema;
import io.cuboid.examples.benchmark.suite.Suite;
import io.cuboid.examples.benchmark.suite.TpcDs;
import io.cuboid.examples.benchmark.suite.TpcH;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The parts that are suites of queries: their options and their targets. */
final class Suites {
  /** In order. Loading and timing have a JVM each, so that a first run finds nothing warm. */
  enum Step {
    DUCKDB,
    CUBOID,
    TIME
  }

  @Option(names = "--scale", description = "Multiplies a suite's rows (default: 1).")
  private double scale = 1;

  @Option(names = "--queries", description = "Runs a suite's queries whose names have a match.")
  private Pattern queries = Pattern.compile("");

  @Option(
      names = "--until",
      description = "Ends a suite once it is loaded into DUCKDB, or into CUBOID too.")
  private Step until = Step.TIME;

  @Option(names = "--tpcds-queries", description = "The tests jar of Apache Spark's spark-sql.")
  private Path tpcdsQueries = Path.of("target", "spark-sql_2.12-tests.jar");

  /** The arguments of each JVM that a suite needs. */
  List<List<String>> jvms() {
    return until == Step.TIME
        ? List.of(arguments(Step.CUBOID), arguments(Step.TIME))
        : List.of(arguments(until));
  }

  private List<String> arguments(Step last) {
    return List.of(
        "--scale=" + scale,
        "--queries",
        queries.pattern(),
        "--until=" + last,
        "--tpcds-queries=" + tpcdsQueries);
  }

  void run(Part part, Data customer) throws IOException, SQLException {
    String name = part.name().toLowerCase(Locale.ROOT) + (scale == 1 ? "" : "-" + scale);
    SuiteRace race = race(part, customer.folder().resolveSibling(name));
    race.data().loadDuckDb();
    if (until != Step.DUCKDB) {
      race.data().loadCuboid();
    }
    if (until == Step.TIME) {
      race.run(queries, customer.scoreboard());
    }
  }

  private SuiteRace race(Part part, Path folder) {
    Score.Target noLarger = Score.Target.atLeast(1);
    Score.Target any = Score.Target.NONE;
    return switch (part) {
      case VIEWS -> new SuiteRace("Page views", data(new PageViews(), folder), 1.2, 0.5, noLarger);
      case H2O -> new SuiteRace("H2O", data(new H2oGroupBy(), folder), 1.3, 0.7, noLarger);
      case SSB -> new SuiteRace("Star schema", data(new StarSchema(), folder), 2, 1, noLarger);
      case TPCH -> new SuiteRace("TPC-H", data(new TpcH(), folder), 1.3, 0.7, any);
      case TPCDS -> new SuiteRace("TPC-DS", data(new TpcDs(tpcdsQueries), folder), 1.1, 0.33, any);
      default -> throw new IllegalArgumentException(part + " is not a suite");
    };
  }

  private SuiteData data(Suite suite, Path folder) {
    return new SuiteData(suite, scale, folder);
  }
}
