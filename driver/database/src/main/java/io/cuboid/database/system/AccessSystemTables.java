package io.cuboid.database.system;

import static io.cuboid.database.system.SystemTable.nullIfEmpty;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.security.AuditLog;
import io.cuboid.database.security.Rights;
import io.cuboid.database.security.StoredRules;
import io.cuboid.spi.type.Names;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;

/** What {@code system} tells about access: all of it to an admin, and to others their own part. */
record AccessSystemTables(Rights rights, CatalogSnapshot definitions, AuditLog audit) {
  List<SystemTable> all() {
    return List.of(
        new SystemTable(
            "users",
            "name, is_admin BOOLEAN, is_trusted BOOLEAN, is_locked BOOLEAN",
            filter -> users()),
        new SystemTable("roles", "name, member", filter -> roles()),
        new SystemTable(
            "grants",
            "table_schema, table_name, column_name, privilege, grantee",
            filter -> grants()),
        new SystemTable(
            "restricted", "table_schema, table_name, column_name", filter -> restricted()),
        new SystemTable(
            "policies",
            "name, table_schema, table_name, grantees, condition",
            filter -> policies()),
        new SystemTable(
            "access_requests",
            "id INTEGER, requested_at TIMESTAMP, user_name, table_schema, table_name, column_name, reason, state, decided_by, answer",
            filter -> requests()),
        new SystemTable(
            "audit",
            "happened_at TIMESTAMP, event, user_name, client, detail",
            filter -> audited()));
  }

  private Stream<Row> users() {
    return rights.rules().stored().users().stream()
        .filter(user -> isOwn(user.name()))
        .map(user -> Row.of(user.name(), user.admin(), user.trusted(), user.locked()));
  }

  /** A role without members has one row. */
  private Stream<Row> roles() {
    StoredRules rules = rights.rules().stored();
    Stream<Row> empty =
        rules.roles().stream()
            .filter(
                role ->
                    rights.isAdmin()
                        && rules.members().stream()
                            .map(StoredRules.Member::role)
                            .noneMatch(role::equals))
            .map(role -> Row.of(role, null));
    return Stream.concat(
        rules.members().stream()
            .filter(member -> isOwn(member.name()))
            .map(member -> Row.of(member.role(), member.name())),
        empty);
  }

  private Stream<Row> grants() {

    return rights.rules().stored().grants().stream()
        .filter(
            each ->
                rights.isAdmin()
                    || rights.holds(each)
                    || (each.on().isReport() && rights.controls(each.on())))
        .map(
            each ->
                Row.of(
                    each.on().schema(),
                    each.on().name(),
                    nullIfEmpty(each.column()),
                    each.privilege().name(),
                    each.to()));
  }

  private Stream<Row> restricted() {
    return rights.rules().stored().restrictions().stream()
        .filter(
            each ->
                rights.isAdmin()
                    || (rights.sees(each.on())
                        && rights.withheld(each.on(), definitions).contains(each.column())))
        .map(each -> Row.of(each.on().schema(), each.on().name(), each.column()));
  }

  private Stream<Row> policies() {
    return rights.rules().stored().policies().stream()
        .filter(each -> rights.isAdmin())
        .map(
            each ->
                Row.of(
                    each.name(),
                    each.on().schema(),
                    each.on().name(),
                    String.join(", ", each.to()),
                    each.condition()));
  }

  private Stream<Row> requests() {
    return rights.rules().stored().requests().stream()
        .filter(each -> isOwn(each.user()))
        .map(
            each ->
                Row.of(
                    (long) each.id(),
                    time(each.at()),
                    each.user(),
                    each.on().schema(),
                    each.on().name(),
                    each.column(),
                    each.reason(),
                    each.state(),
                    nullIfEmpty(each.decidedBy()),
                    nullIfEmpty(each.answer())));
  }

  private Stream<Row> audited() {
    return (rights.isAdmin() ? audit.entries() : List.<AuditLog.Entry>of())
        .stream()
            .map(
                each ->
                    Row.of(
                        time(each.at()),
                        Names.key(each.event().name()).replace('_', ' '),
                        each.user(),
                        each.client(),
                        nullIfEmpty(each.detail())));
  }

  private boolean isOwn(String user) {
    return rights.isAdmin() || rights.user().equals(user);
  }

  private LocalDateTime time(long millis) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), definitions.zone());
  }
}
