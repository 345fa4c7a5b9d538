package io.cuboid.server.postgres.statement;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.database.session.PreparedCommand;
import io.cuboid.database.session.Session;
import io.cuboid.database.session.SqlScript;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement for the database. It is checked beforehand only if the client asks about it. */
public final class DatabaseStatement implements PgStatement {
  private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "VALUES", "(");
  private static final Set<String> DEFINITIONS = Set.of("CREATE", "DROP", "ALTER");

  private static final Set<String> CHANGES =
      Set.of("INSERT", "UPDATE", "DELETE", "GRANT", "REVOKE", "RESTRICT");

  private final Session session;
  private final String text;
  private final String verb;
  private @Nullable PreparedCommand prepared;

  DatabaseStatement(Session session, String text) {
    this.session = session;
    this.text = text;
    List<String> words =
        SqlScript.tokens(text)
            .map(word -> word.toUpperCase(Locale.ROOT))
            .filter(word -> !word.equals("OR") && !word.equals("REPLACE"))
            .limit(2)
            .toList();
    String first = words.isEmpty() ? "" : words.get(0);
    verb = DEFINITIONS.contains(first) ? String.join(" ", words) : first;
  }

  /** Whether a verb, as {@link Outcome} has it, changes the database. */
  public static boolean writes(String verb) {
    return CHANGES.contains(verb) || DEFINITIONS.contains(verb.split(" ", 2)[0]);
  }

  public String text() {
    return text;
  }

  /** Whether it inserts rows that do not depend on those which earlier runs have inserted. */
  public boolean insertsValues() {
    return verb.equals("INSERT") && SqlScript.tokens(text).noneMatch("SELECT"::equalsIgnoreCase);
  }

  public PreparedCommand prepared() {
    if (prepared == null) {
      prepared = session.prepare(text);
    }
    return prepared;
  }

  @Override
  public Outcome run(List<Expr.Literal> arguments, Cancellation cancellation) {
    Result result =
        arguments.isEmpty() && prepared == null
            ? session.execute(text, 0, cancellation)
            : prepared().execute(arguments, ExpectedResult.EITHER, 0, cancellation);
    return new Outcome(result instanceof Result.Rows ? "SELECT" : verb, result);
  }

  @Override
  public List<Type> parameters() {
    return writes(verb) && !mayHaveParameters() ? List.of() : prepared().parameters();
  }

  /** False for most text without parameters, which is then planned once instead of twice. */
  public boolean mayHaveParameters() {
    return text.contains("$") || text.contains("?");
  }

  @Override
  public boolean returnsRows() {
    return QUERIES.contains(verb) || (!writes(verb) && prepared().returnsRows());
  }

  @Override
  public List<Column> columns(List<Expr.Literal> arguments) {
    return writes(verb) ? List.of() : prepared().columns(arguments);
  }
}
