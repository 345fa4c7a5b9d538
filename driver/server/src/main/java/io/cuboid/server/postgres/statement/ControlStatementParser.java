package io.cuboid.server.postgres.statement;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.Session;
import io.cuboid.database.session.SqlScript;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Reads the statements that control a connection, and leaves all others to the database.
 *
 * @param deallocate forgets the prepared statement of a name, or without one all of them
 */
public record ControlStatementParser(
    Session session, SessionState state, Consumer<Optional<String>> deallocate) {
  /** What a message without any statement holds. */
  public static final PgStatement EMPTY = new Control(false, () -> done(""));

  private static final Pattern FIRST_WORDS =
      Pattern.compile(
          "begin|start|commit|end|rollback|abort|savepoint|release|set|reset|show|deallocate|discard",
          Pattern.CASE_INSENSITIVE);

  private record Control(boolean recovers, Supplier<PgStatement.Outcome> work)
      implements PgStatement {
    @Override
    public Outcome run(List<Expr.Literal> arguments, Cancellation cancellation) {
      return work.get();
    }
  }

  public PgStatement read(String text) {
    if (SqlScript.tokens(text).limit(1).allMatch(FIRST_WORDS.asMatchPredicate())) {
      ControlTokens tokens = new ControlTokens(text);
      Optional<PgStatement> control = transaction(tokens).or(() -> other(tokens));
      if (control.isPresent()) {
        tokens.expectEnd();
        return control.get();
      }
    }
    return new DatabaseStatement(session, text);
  }

  private Optional<PgStatement> transaction(ControlTokens tokens) {
    if (tokens.take("BEGIN WORK", "BEGIN TRANSACTION", "BEGIN", "START TRANSACTION")) {
      Runnable modes = modes(tokens, true);
      return control(
          "BEGIN",
          () -> {
            state.begin();
            modes.run();
          });
    }
    if (tokens.take("SAVEPOINT")) {
      String name = tokens.value();
      return control("SAVEPOINT", () -> state.savepoint(name));
    }
    if (tokens.take("RELEASE SAVEPOINT", "RELEASE")) {
      String name = tokens.value();
      return control("RELEASE", () -> state.release(name));
    }
    boolean commit = tokens.take("COMMIT", "END");
    if (!commit && !tokens.take("ROLLBACK", "ABORT")) {
      return Optional.empty();
    }
    tokens.take("WORK", "TRANSACTION");
    if (!commit && tokens.take("TO SAVEPOINT", "TO")) {
      String name = tokens.value();
      return Optional.of(
          new Control(
              true,
              () -> {
                state.rollBackTo(name);
                return done("ROLLBACK");
              }));
    }
    return Optional.of(new Control(true, () -> end(commit && !state.hasFailed())));
  }

  private PgStatement.Outcome end(boolean commit) {
    String verb = commit ? "COMMIT" : "ROLLBACK";
    if (!state.inBlock()) {
      return done(verb, "There is no transaction in progress: each statement commits by itself");
    }
    state.end(commit);
    return done(verb);
  }

  /**
   * Parses transaction modes, and returns the action that sets them, for this block or else for
   * later ones.
   */
  private Runnable modes(ControlTokens tokens, boolean local) {
    PgSetting access =
        local ? PgSetting.TRANSACTION_READ_ONLY : PgSetting.DEFAULT_TRANSACTION_READ_ONLY;
    List<String> readOnly = new ArrayList<>();
    while (!tokens.atEnd()) {
      if (tokens.take("ISOLATION LEVEL")) {
        if (tokens.take("SERIALIZABLE", "REPEATABLE READ")) {
          throw SqlState.NOT_SUPPORTED.error(
              "Each statement sees the data as of its own start, so the level is READ COMMITTED");
        }
        tokens.expect("READ COMMITTED", "READ UNCOMMITTED");
      } else if (tokens.take("READ ONLY")) {
        readOnly.add("on");
      } else if (tokens.take("READ WRITE")) {
        readOnly.add("off");
      } else if (!tokens.take(",", "DEFERRABLE", "NOT DEFERRABLE")) {
        throw tokens.expected("ISOLATION LEVEL, READ ONLY or READ WRITE");
      }
    }
    return () -> readOnly.forEach(value -> state.set(access, Optional.of(value), local));
  }

  private Optional<PgStatement> other(ControlTokens tokens) {
    if (tokens.take("SET SESSION CHARACTERISTICS AS TRANSACTION")) {
      return control("SET", modes(tokens, false));
    }
    if (tokens.take("SET TRANSACTION")) {
      return control("SET", modes(tokens, true));
    }
    boolean local = tokens.take("SET LOCAL");
    if (local || tokens.take("SET SESSION", "SET")) {
      return setting(tokens).map(setting -> set(setting, tokens, local));
    }
    if (tokens.take("RESET ALL")) {
      return control("RESET", this::reset);
    }
    if (tokens.take("RESET")) {
      return setting(tokens)
          .flatMap(setting -> control("RESET", () -> state.set(setting, Optional.empty(), false)));
    }
    if (tokens.take("SHOW")) {
      return setting(tokens).map(setting -> new ShowStatement(setting, state));
    }
    if (tokens.take("DEALLOCATE PREPARE", "DEALLOCATE")) {
      Optional<String> name = tokens.take("ALL") ? Optional.empty() : Optional.of(tokens.value());
      return control(
          name.isEmpty() ? "DEALLOCATE ALL" : "DEALLOCATE", () -> deallocate.accept(name));
    }
    return tokens.take("DISCARD ALL")
        ? control(
            "DISCARD ALL",
            () -> {
              reset();
              deallocate.accept(Optional.empty());
            })
        : Optional.empty();
  }

  /** A pool does this before it lends the connection to someone else. */
  private void reset() {
    session.resetSettings();
    state.resetAll();
  }

  /** Empty if the name is one of Cuboid's own settings. */
  private static Optional<PgSetting> setting(ControlTokens tokens) {
    if (tokens.take("TIME ZONE")) {
      return Optional.of(PgSetting.TIMEZONE);
    }
    if (tokens.take("TRANSACTION ISOLATION LEVEL")) {
      return Optional.of(PgSetting.TRANSACTION_ISOLATION);
    }
    if (tokens.take("NAMES")) {
      return Optional.of(PgSetting.CLIENT_ENCODING);
    }
    return tokens.atEnd() ? Optional.empty() : PgSetting.named(tokens.value());
  }

  private PgStatement set(PgSetting setting, ControlTokens tokens, boolean local) {
    tokens.take("TO", "=");
    Optional<String> value =
        tokens.take("DEFAULT") ? Optional.empty() : Optional.of(list(setting, tokens));
    return new Control(
        false,
        () -> {
          state.set(setting, value, local);
          String held = state.get(setting);
          return setting == PgSetting.TIMEZONE && !value.orElse(held).equalsIgnoreCase(held)
              ? done("SET", "The time zone stays the database's, " + held + "; see SET DATABASE")
              : done("SET");
        });
  }

  private static String list(PgSetting setting, ControlTokens tokens) {
    StringJoiner values = new StringJoiner(", ");
    do {
      String value = tokens.value();
      boolean quoted = setting == PgSetting.SEARCH_PATH && !value.matches("\\w+");
      values.add(quoted ? '"' + value.replace("\"", "\"\"") + '"' : value);
    } while (tokens.take(","));
    return values.toString();
  }

  private static Optional<PgStatement> control(String verb, Runnable work) {
    return Optional.of(
        new Control(
            false,
            () -> {
              work.run();
              return done(verb);
            }));
  }

  private static PgStatement.Outcome done(String verb, String... warnings) {
    return new PgStatement.Outcome(verb, new Result.Count(0, List.of(warnings)));
  }
}
