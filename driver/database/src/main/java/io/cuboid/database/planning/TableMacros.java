package io.cuboid.database.planning;

import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The calls in FROM that stand for queries. One statement expands each once, since that may read
 * data, and a pivot must have the same columns every time that it is looked at.
 */
public final class TableMacros {
  /** Gives the query of a call, or nothing if there is none of that name. */
  public interface Expander {
    Optional<Query> expand(String name, List<Expr.Literal> arguments, StatementCatalog catalog);
  }

  private record Call(String author, String name, List<Expr.Literal> arguments) {}

  private final Map<Call, Query> expanded = new HashMap<>();
  private final Set<Call> open = new HashSet<>();

  Optional<Query> expand(
      String name, List<Expr.Literal> arguments, StatementCatalog catalog, Expander expander) {
    Call call =
        new Call(
            catalog.guard().author().isAdmin() ? "" : catalog.guard().author().user(),
            name,
            arguments);
    Query known = expanded.get(call);
    if (known != null) {
      return Optional.of(known);
    }
    if (!open.add(call)) {
      throw SqlState.INVALID_STATEMENT.error(
          "A view is defined in terms of itself, through " + name + "(...)");
    }
    try {
      Optional<Query> query = expander.expand(name, arguments, catalog);
      query.ifPresent(found -> expanded.put(call, found));
      return query;
    } finally {
      open.remove(call);
    }
  }
}
