package io.cuboid.tck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.cli.Main;
import io.cuboid.cli.StandardStreams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** What one run of the command line, or of another program, gave. */
public record Outcome(int status, String out, String err) {
  public static final Path JAR = Path.of("../driver/cli/target/cuboid.jar").toAbsolutePath();
  public static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

  public static Outcome of(String... arguments) {
    return withInput("", arguments);
  }

  public static Outcome withInput(String input, String... arguments) {
    return at(input, UnaryOperator.identity(), arguments);
  }

  static Outcome at(String input, UnaryOperator<StandardStreams> setUp, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    InputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
    int status = Main.run(setUp.apply(StandardStreams.of(in, out, err)), arguments);
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs a JVM under an ASCII locale, with nothing on its input. */
  public static Outcome ofJava(Path home, Map<String, String> variables, List<String> arguments)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile("out", ".txt");
    Path err = Files.createTempFile("err", ".txt");
    ProcessBuilder builder = new ProcessBuilder(home.resolve("bin/java").toString());
    builder.command().addAll(arguments);
    Map<String, String> environment = builder.environment();
    // The JVM announces these on standard error.
    environment
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    environment.put("LC_ALL", "C");
    environment.putAll(variables);
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as(Files.readString(err)).isTrue();
      return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  /** The output of a run that must have succeeded in silence. */
  public String result() {
    assertThat(err).isEmpty();
    assertThat(status).isZero();
    return out;
  }
}
