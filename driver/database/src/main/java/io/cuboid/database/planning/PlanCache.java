package io.cuboid.database.planning;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.security.AccessRules;
import io.cuboid.database.security.Securable;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.rollup.RollupCandidate;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The optimized plans of a database's latest queries. Safe for any number of threads.
 *
 * <p>Every entry is right for the newest snapshot. All that a session adds to planning is in the
 * key, a volatile plan is never kept, and a commit drops the entries whose {@link ReadSet} it has
 * changed. An entry names its tables without holding them, so it keeps no snapshot's files open.
 *
 * <p>It also keeps bound cubes and rollups. Those do hold their tables, so any commit drops them.
 */
public final class PlanCache {
  private static final int MAX_ENTRIES = 500;
  private static final int MAX_CHARACTERS = 10_000;

  private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Object, BoundModels.Bound> models = new HashMap<>();
  private @Nullable CatalogSnapshot newest;

  /** A plan that no source has been offered yet. */
  public record PlannedQuery(Plan plan, List<String> warnings) {}

  /** A query with all that its session decides about its plan. */
  public record Key(
      String sql,
      Caller caller,
      Map<String, String> settings,
      List<Expr.Literal> arguments,
      long maxRows) {
    /** Bytes are left out because whoever bound them may still change them. */
    private boolean isCacheable() {
      long characters = sql.length();
      for (Expr.Literal argument : arguments) {
        if (argument.value() instanceof byte[]) {
          return false;
        }
        characters += argument.value() instanceof String text ? text.length() : 0;
      }
      return characters <= MAX_CHARACTERS;
    }
  }

  /** The last two are side effects of the planning, which each use of the plan repeats. */
  private record Entry(
      Plan plan,
      List<String> warnings,
      List<String> relations,
      boolean concealed,
      Set<RollupCandidate> missedRollups) {}

  /** Stands for a stored table in a cached plan. */
  private record TableName(String qualifiedName, List<Column> columns, String stored)
      implements Table {}

  /** The cached plan over a statement's own tables, or else a new one. */
  public PlannedQuery get(Key key, StatementCatalog catalog, Supplier<PlannedQuery> planning) {
    CatalogSnapshot definitions = catalog.definitions();
    Entry entry = find(key, definitions);
    if (entry != null) {
      if (entry.concealed) {
        catalog.security().conceal();
      }
      entry.missedRollups.forEach(catalog.rollups()::recordMiss);
      Plan plan =
          mapTables(
              entry.plan,
              table -> definitions.tables().storedTable(((TableName) table).stored).orElseThrow());
      return new PlannedQuery(plan, entry.warnings);
    }
    PlannedQuery planned = planning.get();
    ReadSet reads = catalog.reads();
    reads.add(planned.plan);
    if (key.isCacheable() && !reads.isVolatile()) {
      Plan plan =
          mapTables(
              planned.plan,
              table ->
                  new TableName(
                      table.qualifiedName(), table.columns(), ((StoredTable) table).name()));
      keep(
          key,
          definitions,
          new Entry(
              plan,
              planned.warnings,
              reads.since(0),
              catalog.security().isConcealed(),
              catalog.rollups().missed()));
    }
    return planned;
  }

  /** Moves on to a newer snapshot, and drops the plans that read anything which differs in it. */
  public synchronized void advance(CatalogSnapshot after) {
    CatalogSnapshot before = newest;
    if (before != null && !entries.isEmpty()) {
      boolean sameZone = before.zone().equals(after.zone());
      AccessRules oldRules = AccessRules.in(before);
      AccessRules newRules = AccessRules.in(after);
      Map<String, Boolean> same = new HashMap<>();
      Predicate<String> isSame =
          name -> same.computeIfAbsent(name, unused -> before.hasSameRelation(after, name));
      entries
          .entrySet()
          .removeIf(
              each -> {
                List<String> read = each.getValue().relations;
                return !(sameZone
                    && read.stream().allMatch(isSame)
                    && oldRules.agreeWith(
                        newRules,
                        each.getKey().caller.user(),
                        read.stream().map(Securable::inMain)));
              });
    }
    models.clear();
    newest = after;
  }

  private synchronized @Nullable Entry find(Key key, CatalogSnapshot definitions) {
    return definitions == newest ? entries.get(key) : null;
  }

  private synchronized void keep(Key key, CatalogSnapshot definitions, Entry entry) {
    if (definitions == newest) {
      entries.put(key, entry);
      if (entries.size() > MAX_ENTRIES) {
        entries.remove(entries.keySet().iterator().next());
      }
    }
  }

  synchronized BoundModels.@Nullable Bound findModel(Object key, CatalogSnapshot definitions) {
    return definitions == newest ? models.get(key) : null;
  }

  synchronized void keepModel(Object key, CatalogSnapshot definitions, BoundModels.Bound model) {
    if (definitions == newest) {
      if (models.size() == MAX_ENTRIES) {
        models.clear();
      }
      models.put(key, model);
    }
  }

  private static Plan mapTables(Plan plan, UnaryOperator<Table> change) {
    return plan.mapScans(
        scan -> new Plan.Scan(change.apply(scan.table()), scan.fields(), scan.hints()));
  }
}
