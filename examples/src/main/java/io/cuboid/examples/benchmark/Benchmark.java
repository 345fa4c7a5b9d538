package io.cuboid.examples.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs each part of the benchmark in a JVM of its own, so that each has its stated heap. */
@Command(name = "benchmark", description = "Times Cuboid and DuckDB on the same data.")
public final class Benchmark implements Callable<Integer> {
  @Option(names = "--folder", description = "Where the data is made, and kept for the next run.")
  private Path folder = Path.of("target", "benchmark");

  @Option(names = "--rows", description = "The rows of customer (default: ${DEFAULT-VALUE}).")
  private int rows = 100_000_000;

  @Option(
      names = "--seconds",
      description = "How long the crowd stays (default: ${DEFAULT-VALUE}).")
  private int seconds = 300;

  @Mixin private Suites suites = new Suites();

  @Option(names = "--in-this-jvm", hidden = true)
  private boolean inThisJvm;

  @Parameters(description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  private List<Part> parts = new ArrayList<>();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Data data = new Data(folder.resolve(rows + "-rows").toAbsolutePath(), rows);
    if (inThisJvm) {
      parts.get(0).run(data, Duration.ofSeconds(seconds), suites);
      return 0;
    }
    data.scoreboard().clear();
    boolean passed = true;
    for (Part part : Part.values()) {
      boolean load = part == Part.LOAD && parts.stream().anyMatch(Part::readsCustomer);
      if ((load || parts.isEmpty() || parts.contains(part)) && !passes(part)) {
        passed = false;
        if (!part.isSuite()) {
          break; // Later parts may need its tables.
        }
      }
    }
    data.scoreboard().print();
    return passed ? 0 : 1;
  }

  private boolean passes(Part part) throws IOException, InterruptedException {
    System.out.printf("%n%s, with -Xmx%s%n", part.title(), part.heap());
    for (List<String> options : part.isSuite() ? suites.jvms() : List.of(List.<String>of())) {
      if (fork(part, options) != 0) {
        return false;
      }
    }
    return true;
  }

  private int fork(Part part, List<String> options) throws IOException, InterruptedException {
    ProcessBuilder jvm =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx" + part.heap(),
            "-cp",
            System.getProperty("java.class.path"),
            Benchmark.class.getName(),
            "--in-this-jvm",
            "--folder=" + folder,
            "--rows=" + rows,
            "--seconds=" + seconds,
            part.name());
    jvm.command().addAll(options);
    return jvm.inheritIO().start().waitFor();
  }
}
