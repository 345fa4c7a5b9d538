package io.cuboid.cli.shell;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** Reads statements from a person. A failure or Ctrl-C ends only what was typed with it. */
public record Shell(Connection connection, Runner runner, PrintWriter messages) {
  /** Runs what was typed. */
  public interface Runner {
    /** Runs a script up to its first failure, and tells whether it got to the end. */
    boolean run(String script, String origin) throws IOException;

    /** Stops the running script, from any thread. */
    void cancel();
  }

  /** Returns when the person leaves. */
  public void run(InteractiveInput keyboard) throws IOException {
    try (Terminal terminal = keyboard.device().open()) {
      // While it reads a line, JLine puts its own handler in place of this one.
      terminal.handle(Terminal.Signal.INT, signal -> runner.cancel());
      LineReader reader = reader(terminal, keyboard.history().filter(this::canKeepHistory));
      messages.println("End each statement with ; and leave with exit or Ctrl-D. Tab completes.");
      for (String typed = read(reader); !LineParser.isExit(typed); typed = read(reader)) {
        runner.run(typed, "the input");
      }
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("cuboid> ");
    } catch (UserInterruptException dropped) {
      return "";
    } catch (EndOfFileException left) {
      return "exit";
    } finally {
      // JLine passes Ctrl-C on as an interrupt, which would close the next file that is read.
      Thread.interrupted();
    }
  }

  private LineReader reader(Terminal terminal, Optional<Path> historyFile) {
    LineReaderBuilder builder =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new LineParser())
            .completer(new SqlCompleter(connection))
            .completionMatcher(new SqlCompleter.AsOffered())
            .history(new SecretFilteringHistory())
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   ...> ")
            // In SQL, ! and \ are plain characters.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.INSERT_TAB, true);
    historyFile.ifPresent(file -> builder.variable(LineReader.HISTORY_FILE, file));
    return builder.build();
  }

  private boolean canKeepHistory(Path file) {
    try {
      SecretFilteringHistory.create(file);
      return true;
    } catch (IOException e) {
      messages.println("Warning: History will not be saved: " + e);
      return false;
    }
  }
}
