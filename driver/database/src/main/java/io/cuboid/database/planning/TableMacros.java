package io.cuboid.database.planning;

import io.cuboid.database.security.Rights;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The calls in FROM that stand for queries. One statement expands each once, since that may read
 * data, and a pivot must have the same columns every time that it is looked at.
 */
final class TableMacros {
  private record Call(String author, String name, List<Expr.Literal> arguments) {}

  private final Map<Call, Query> expanded = new HashMap<>();
  private final Set<Call> open = new HashSet<>();

  Optional<Query> expand(
      String name,
      List<Expr.Literal> arguments,
      Rights author,
      Supplier<Optional<Query>> expansion) {
    Call call = new Call(author.isAdmin() ? "" : author.user(), name, arguments);
    Query known = expanded.get(call);
    if (known != null) {
      return Optional.of(known);
    }
    if (!open.add(call)) {
      throw SqlState.INVALID_STATEMENT.error(
          "A view is defined in terms of itself, through " + name + "(...)");
    }
    try {
      Optional<Query> query = expansion.get();
      query.ifPresent(found -> expanded.put(call, found));
      return query;
    } finally {
      open.remove(call);
    }
  }
}
