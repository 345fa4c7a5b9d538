package io.cuboid.database.system;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.RollupState;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.wide.WideTableReports;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state of rollups and wide tables. It binds none of them, so it reaches no source. */
record MaintenanceSystemTables(StatementContext context) {
  List<SystemTable> all() {
    CatalogSnapshot definitions = context.definitions();
    return List.of(
        new SystemTable(
            "rollups",
            "name NOT NULL, target NOT NULL, state NOT NULL, rows BIGINT NOT NULL, bytes BIGINT NOT NULL, "
                + "refreshed_at TIMESTAMP, age_seconds BIGINT, max_age_seconds BIGINT, uses BIGINT NOT NULL, error",
            filter -> definitions.names(ObjectKind.ROLLUP).stream().map(this::rollup)),
        new SystemTable(
            "wide_tables",
            "name, state, lag DOUBLE, last_error, position, target, last_error_at TIMESTAMP",
            filter -> wideTables()),
        new SystemTable("alarms", "raised_at TIMESTAMP, name, kind, message", filter -> alarms()));
  }

  private Row rollup(String name) {
    CatalogSnapshot definitions = context.definitions();
    ObjectDefinition.Rollup rollup = definitions.rollup(name);
    RollupState state = RollupState.of(name, definitions);
    Collection<RollupState.Built> facts = state.facts().values();
    Instant now = context.planner().options().clock().instant();
    Optional<Instant> oldest =
        facts.stream()
            .map(built -> Instant.ofEpochMilli(built.refreshedAt()))
            .min(Comparator.naturalOrder());
    return Row.of(
        name,
        definitions.resolve(rollup.target()).toString(),
        describe(state, rollup.maxAge(), now),
        facts.stream()
            .flatMap(built -> built.rowsBySet().values().stream())
            .mapToLong(Long::longValue)
            .sum(),
        RollupTables.of(name).in(definitions.tables()).stream().mapToLong(StoredTable::bytes).sum(),
        local(oldest.orElse(null)),
        oldest.map(moment -> Duration.between(moment, now).toSeconds()).orElse(null),
        rollup.maxAge().map(Duration::toSeconds).orElse(null),
        context.services().usage().uses(name),
        SystemTable.nullIfEmpty(state.failure()));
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

  private Stream<Row> wideTables() {
    return reports().summaries(context.definitions().tables()).stream()
        .map(
            each ->
                Row.of(
                    each.name(),
                    each.state(),
                    each.lag(),
                    each.lastError(),
                    each.position(),
                    each.target(),
                    local(each.lastErrorAt())));
  }

  private Stream<Row> alarms() {
    return reports().alarms().stream()
        .map(
            each ->
                Row.of(
                    local(Instant.ofEpochMilli(each.at())),
                    each.table(),
                    each.kind(),
                    each.message()));
  }

  private WideTableReports reports() {
    return context.services().wideTables().get().reports();
  }

  private @Nullable LocalDateTime local(@Nullable Instant moment) {
    return moment == null ? null : LocalDateTime.ofInstant(moment, context.definitions().zone());
  }
}
