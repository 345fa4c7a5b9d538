package io.cuboid.cli;

import io.cuboid.cli.progress.ProgressLine;
import io.cuboid.cli.shell.Shell;
import io.cuboid.database.session.Session;
import io.cuboid.database.session.SqlScript;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;

/** Runs statements one after another, and shows what each gives. */
final class ScriptRunner implements Shell.Runner {
  private final Connection connection;
  private final Function<Writer, OutputFormat> format;
  private final StandardStreams terminal;
  private volatile @Nullable Statement running;
  private volatile boolean cancelled;

  ScriptRunner(
      Connection connection, Function<Writer, OutputFormat> format, StandardStreams terminal) {
    this.connection = connection;
    this.format = format;
    this.terminal = terminal;
  }

  /** Switches variables on, and sets some. */
  void setVariables(Map<String, String> variables) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET variables = true");
      for (Map.Entry<String, String> variable : variables.entrySet()) {
        String name = variable.getKey().replace("\"", "\"\"");
        String value = variable.getValue().replace("'", "''").replace("${", "$${");
        statement.execute("SET VARIABLE \"" + name + "\" = '" + value + "'");
      }
    }
  }

  @Override
  public boolean run(String script, String origin) throws IOException {
    cancelled = false;
    List<SqlScript.Statement> statements = SqlScript.split(script);
    for (SqlScript.Statement statement : statements) {
      try {
        execute(statement.sql());
      } catch (SQLException e) {
        if (statements.size() == 1 && statement.offset() == 0) {
          terminal.sayFailure(e);
        } else {
          terminal.say(ScriptFailure.describe(e, statement, script, origin));
        }
        return false;
      }
    }
    return true;
  }

  @Override
  public void cancel() {
    cancelled = true;
    Statement statement = running;
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException closed) {
      // It has ended by itself, and the flag stops those after it.
    }
  }

  private void execute(String sql) throws SQLException, IOException {
    long start = System.nanoTime();
    String outcome;
    try (Statement statement = connection.createStatement();
        ProgressLine progress = startProgress()) {
      running = statement;
      if (cancelled) {
        throw new SQLException("The statement was cancelled", SqlState.CANCELLED.code());
      }
      boolean gaveRows = statement.execute(sql);
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        progress.sayAbove("Warning: " + each.getMessage());
      }
      long rows =
          gaveRows ? write(statement.getResultSet(), progress) : statement.getLargeUpdateCount();
      outcome = gaveRows || rows > 0 ? rows(rows) : "Done";
    }
    // A script that succeeds stays silent, as cron expects.
    if (terminal.interactive()) {
      terminal.say(summary(outcome, start));
    }
  }

  private ProgressLine startProgress() throws SQLException {
    ProgressLine progress = new ProgressLine(terminal.err());
    // A server tells nothing of its progress.
    if (terminal.onScreen().contains(SystemStream.Error)
        && connection.isWrapperFor(Session.class)) {
      connection.unwrap(Session.class).setScanListener(progress.start());
    }
    return progress;
  }

  private long write(ResultSet result, ProgressLine progress) throws SQLException, IOException {
    boolean sameScreen = terminal.onScreen().contains(SystemStream.Output);
    Writer out = sameScreen ? progress.yieldingTo(terminal.out()) : terminal.out();
    try {
      return format.apply(out).write(result);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } finally {
      out.flush();
    }
  }

  static String rows(long count) {
    return String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count);
  }

  static String summary(String what, long startNanos) {
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    return String.format(Locale.ROOT, "%s in %,d ms", what, millis);
  }
}
