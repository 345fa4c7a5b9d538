package io.cuboid.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ScopeType;

/** Runs {@code java -jar cuboid.jar}. */
@Command(
    name = "java -jar cuboid.jar",
    description = "Cuboid: OLAP cubes as SQL.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  private static final char UNDECODED = '\uFFFD';

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(StandardStreams.ofProcess(), arguments));
  }

  /** Runs one command, and returns 0 if it is done, 1 if it failed and 2 for wrong usage. */
  public static int run(StandardStreams terminal, String... arguments) {
    // The JVM decodes arguments by the locale, which under cron is often ASCII.
    if (Arrays.stream(arguments).anyMatch(argument -> argument.indexOf(UNDECODED) >= 0)) {
      terminal.say(
          "An argument has characters that this locale cannot read;"
              + " set LC_ALL=C.UTF-8, or put the SQL in a file for -f");
      return ExitCode.USAGE;
    }
    PrintWriter help = new PrintWriter(terminal.out());
    int status =
        new CommandLine(new Main())
            .addSubcommand(new SqlCommand(terminal))
            .addSubcommand(new DemoCommand(terminal))
            .addSubcommand(new ServeCommand(terminal))
            .addSubcommand(new ResetAdminCommand(terminal))
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(help)
            .setErr(terminal.err())
            .setExecutionExceptionHandler((failure, line, parsed) -> report(terminal, failure))
            .execute(arguments);
    help.flush();
    terminal.err().flush();
    return status;
  }

  private static int report(StandardStreams terminal, Exception failure) throws Exception {
    if (failure instanceof SQLException sql) {
      terminal.sayFailure(sql);
    } else if (failure instanceof IOException) {
      terminal.say("Error: " + failure);
    } else {
      throw failure;
    }
    return ExitCode.SOFTWARE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Cuboid " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
