package io.cuboid.cli;

import io.cuboid.cli.shell.Shell;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sql}: runs statements from an argument, a file, a pipe or a person. */
@Command(
    name = "sql",
    description = "Run SQL. With neither -e nor -f, read it from standard input.",
    sortOptions = false)
final class SqlCommand implements Callable<Integer> {
  private static final String PASSWORD_VARIABLE = "CUBOID_PASSWORD";

  private final StandardStreams terminal;

  @Parameters(paramLabel = "DIR|URL", description = "The database's folder, or its JDBC URL.")
  String database = "";

  @Option(names = "-e", paramLabel = "SQL", description = "Run these statements.")
  @Nullable String sql;

  @Option(names = "-f", paramLabel = "FILE", description = "Run the statements in a UTF-8 file.")
  @Nullable Path file;

  @Option(names = "--var", paramLabel = "NAME=VALUE", description = "Set a variable.")
  Map<String, String> variables = new LinkedHashMap<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), csv or json.")
  Format format = Format.TABLE;

  @Option(
      names = "--escape-formulas",
      negatable = true,
      defaultValue = "true",
      fallbackValue = "true",
      description = "In CSV, put a ' before text that a spreadsheet would run (the default).")
  boolean escapeFormulas;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "Log in, with the password from " + PASSWORD_VARIABLE + " or a prompt.")
  @Nullable String user;

  enum Format {
    TABLE,
    CSV,
    JSON
  }

  SqlCommand(StandardStreams terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws SQLException, IOException {
    if (sql != null && file != null) {
      return misused("Give either -e or -f, not both");
    }
    if (database.isEmpty() || (!isUrl() && database.contains("?"))) {
      return misused(
          "'" + database + "' is no folder; properties go in a URL: jdbc:cuboid:DIR?...");
    }
    String origin = file != null ? file.toString() : sql != null ? "-e" : "the input";
    String script;
    try {
      script = script();
    } catch (CharacterCodingException e) {
      return misused("Cannot read " + origin + ": it is not UTF-8");
    } catch (IOException e) {
      String reason = e instanceof NoSuchFileException ? "there is no such file" : e.toString();
      return misused("Cannot read " + origin + ": " + reason);
    }
    try (Connection connection = connect()) {
      ScriptRunner runner = new ScriptRunner(connection, this::output, terminal);
      runner.setVariables(variables);
      if (script == null) {
        new Shell(connection, runner, terminal.err()).run(terminal.keyboard().orElseThrow());
        return ExitCode.OK;
      }
      return runner.run(script, origin) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }

  private int misused(String message) {
    terminal.say(message);
    return ExitCode.USAGE;
  }

  /** Null when a person is going to type it. */
  private @Nullable String script() throws IOException {
    if (sql != null) {
      return sql;
    } else if (file != null) {
      return withoutByteOrderMark(Files.readString(file));
    } else if (terminal.interactive()) {
      return null;
    }
    StringWriter piped = new StringWriter();
    terminal.in().transferTo(piped);
    return withoutByteOrderMark(piped.toString());
  }

  private static String withoutByteOrderMark(String text) {
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private boolean isUrl() {
    return database.startsWith("jdbc:");
  }

  private Connection connect() throws SQLException {
    Properties login = new Properties();
    if (user != null) {
      login.setProperty("user", user);
    }
    Optional<String> password = password();
    password.ifPresent(given -> login.setProperty("password", given));
    try {
      return DriverManager.getConnection(isUrl() ? database : "jdbc:cuboid:" + database, login);
    } catch (SQLInvalidAuthorizationSpecException e) {
      if (user != null && password.isPresent()) {
        throw e;
      }
      String advice = ". Log in with --user NAME and the password in " + PASSWORD_VARIABLE;
      throw new SQLException(e.getMessage() + advice, e.getSQLState(), e);
    }
  }

  private Optional<String> password() {
    String given = System.getenv(PASSWORD_VARIABLE);
    if (given != null || user == null || !terminal.interactive()) {
      return Optional.ofNullable(given);
    }
    return Optional.ofNullable(System.console())
        .map(console -> console.readPassword("Password: "))
        .map(String::new);
  }

  private OutputFormat output(Writer out) {
    return switch (format) {
      case TABLE -> new TableOutput(out);
      case CSV -> new CsvOutput(out, escapeFormulas);
      case JSON -> new JsonOutput(out);
    };
  }
}
