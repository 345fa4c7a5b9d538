package io.cuboid.database.system;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.RollupState;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.system.SystemTable.Row;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** {@code system.rollups}. It binds none of them, so it reaches no source. */
public final class RollupsSystemTable {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", Type.VARCHAR, false),
          new Column("target", Type.VARCHAR, false),
          new Column("state", Type.VARCHAR, false),
          new Column("rows", Type.BIGINT, false),
          new Column("bytes", Type.BIGINT, false),
          new Column("refreshed_at", Type.TIMESTAMP),
          new Column("age_seconds", Type.BIGINT),
          new Column("max_age_seconds", Type.BIGINT),
          new Column("uses", Type.BIGINT, false),
          new Column("error", Type.VARCHAR));

  private RollupsSystemTable() {}

  public static SystemTable of(StatementCatalog catalog) {
    return new SystemTable(
        "rollups",
        COLUMNS,
        filter ->
            catalog.definitions().names(ObjectKind.ROLLUP).stream()
                .map(name -> row(name, catalog)));
  }

  private static Row row(String name, StatementCatalog catalog) {
    CatalogSnapshot definitions = catalog.definitions();
    ObjectDefinition.Rollup blueprint = definitions.rollup(name);
    RollupState state = RollupState.of(name, definitions);
    Collection<RollupState.Built> facts = state.facts().values();
    Instant now = catalog.planner().options().clock().instant();
    Optional<Instant> oldest =
        facts.stream()
            .map(built -> Instant.ofEpochMilli(built.refreshedAt()))
            .min(Comparator.naturalOrder());
    return Row.of(
        name,
        definitions.resolve(blueprint.target()).toString(),
        describe(state, blueprint.maxAge(), now),
        facts.stream()
            .flatMap(built -> built.rowsBySet().values().stream())
            .mapToLong(Long::longValue)
            .sum(),
        RollupTables.of(name).in(definitions.tables()).stream().mapToLong(StoredTable::bytes).sum(),
        oldest.map(moment -> LocalDateTime.ofInstant(moment, definitions.zone())).orElse(null),
        oldest.map(moment -> Duration.between(moment, now).toSeconds()).orElse(null),
        blueprint.maxAge().map(Duration::toSeconds).orElse(null),
        catalog.usage().uses(name),
        state.failure().isEmpty() ? null : state.failure());
  }

  private static String describe(RollupState state, Optional<Duration> maxAge, Instant now) {
    if (!state.failure().isEmpty()) {
      return "set aside";
    }
    if (state.facts().values().stream().allMatch(built -> built.isCurrent(maxAge, now))) {
      return "current";
    }
    return maxAge.isPresent() ? "expired" : "no MAX AGE";
  }
}
