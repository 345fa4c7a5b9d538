package io.cuboid.database.planning;

import io.cuboid.columnar.Snapshot;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.statement.procedure.Operation;
import io.cuboid.database.statement.procedure.Reconciliation;
import io.cuboid.database.statement.query.SelectHandler;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The plans of a database's latest queries. Safe for any number of threads.
 *
 * <p>Definitions, rights and stored rows all belong to the snapshot, so any commit empties the
 * cache. All that a session adds is in the key. A plan that was made with a look at anything else,
 * which {@link ReadSet} tells, is never kept.
 */
public final class PlanCache {
  private static final int MOST_ENTRIES = 500;
  private static final int MOST_CHARACTERS = 10_000;

  private record Key(
      String sql,
      Caller caller,
      Map<String, String> settings,
      List<Expr.Literal> arguments,
      long maxRows) {}

  /** The schemas are those of the planning, which know what it hid and which rollups it missed. */
  private record Entry(SelectHandler.Planned planned, StatementCatalog catalog) {}

  private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable Snapshot snapshot;

  /** Starts a statement that returns rows, as {@link QueryHandler#open} does. */
  public Result.Rows open(
      Command.Read command,
      String sql,
      List<Expr.Literal> arguments,
      long maxRows,
      StatementContext context) {
    if (!(command instanceof Command.Planned query && suits(query, sql, arguments, context))) {
      return QueryHandler.of(command, context).open(arguments, maxRows);
    }
    StatementCatalog catalog = context.catalog();
    Key key =
        new Key(
            sql,
            catalog.planner().options().caller(),
            catalog.settings(),
            List.copyOf(arguments),
            maxRows);
    Entry entry = find(key);
    if (entry == null || entry.catalog.definitions().tables() != catalog.definitions().tables()) {
      entry =
          new Entry(SelectHandler.of(query, context).planning().apply(arguments, maxRows), catalog);
      catalog.reads().consider(entry.planned.plan());
      if (!catalog.reads().wereSeen()) {
        keep(key, entry);
      }
    }
    return entry.planned.open(context.over(entry.catalog));
  }

  /** Hears of the newest snapshot, and lets go of the files that only older ones need. */
  public synchronized void follow(Snapshot newest) {
    if (newest != snapshot) {
      entries.clear();
      snapshot = newest;
    }
  }

  /** A door's overlay changes what names mean, and bytes may be changed by whoever bound them. */
  private static boolean suits(
      Command.Planned query, String sql, List<Expr.Literal> arguments, StatementContext context) {
    long characters = sql.length();
    for (Expr.Literal argument : arguments) {
      if (argument.value() instanceof byte[]) {
        return false;
      }
      characters += argument.value() instanceof String text ? text.length() : 0;
    }
    return characters <= MOST_CHARACTERS
        && Operation.of(query).isEmpty()
        && !Reconciliation.isCalledBy(query)
        && context.overlay() == Overlay.NONE
        && context.remoteEngine().isEmpty();
  }

  private synchronized @Nullable Entry find(Key key) {
    return entries.get(key);
  }

  private synchronized void keep(Key key, Entry entry) {
    if (entry.catalog.definitions().tables() == snapshot) {
      entries.put(key, entry);
      if (entries.size() > MOST_ENTRIES) {
        entries.remove(entries.keySet().iterator().next());
      }
    }
  }
}
