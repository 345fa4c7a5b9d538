package io.cuboid.database.system;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.security.AuditLog;
import io.cuboid.database.security.Rights;
import io.cuboid.database.security.StoredRules;
import io.cuboid.database.system.SystemTable.Row;
import io.cuboid.spi.type.Names;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code system} tells about access: all of it to an admin, and to others their own part. */
public record AccessSystemTables(Rights rights, CatalogSnapshot definitions, AuditLog audit) {
  public List<SystemTable> all() {
    return List.of(
        listing(
            "users", "name, is_admin BOOLEAN, is_trusted BOOLEAN, is_locked BOOLEAN", this::users),
        listing("roles", "name, member", this::roles),
        listing(
            "grants", "table_schema, table_name, column_name, privilege, grantee", this::grants),
        listing("restricted", "table_schema, table_name, column_name", this::restricted),
        listing("policies", "name, table_schema, table_name, grantees, condition", this::policies),
        listing(
            "access_requests",
            "id INTEGER, requested_at TIMESTAMP, user_name, table_schema, table_name, column_name, reason, state, decided_by, answer",
            this::requests),
        listing("audit", "happened_at TIMESTAMP, event, user_name, client, detail", this::audited));
  }

  private static SystemTable listing(String name, String columns, Supplier<Stream<Row>> rows) {
    return new SystemTable(name, SystemTable.declared(columns), filter -> rows.get());
  }

  private Stream<Row> users() {
    return rights.rules().users().stream()
        .filter(user -> isOwn(user.name()))
        .map(user -> Row.of(user.name(), user.admin(), user.trusted(), user.locked()));
  }

  /** A role without members has one row. */
  private Stream<Row> roles() {
    StoredRules rules = rights.rules();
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
    Set<StoredRules.Grant> held = rights.grants().collect(Collectors.toSet());
    return rights.rules().grants().stream()
        .filter(
            each ->
                rights.isAdmin()
                    || held.contains(each)
                    || (each.on().isReport() && rights.controls(each.on())))
        .map(
            each ->
                Row.of(
                    each.on().schema(),
                    each.on().name(),
                    orNull(each.column()),
                    each.privilege().name(),
                    each.to()));
  }

  private Stream<Row> restricted() {
    return rights.rules().restrictions().stream()
        .filter(
            each ->
                rights.isAdmin()
                    || (rights.sees(each.on())
                        && rights.withheld(each.on(), definitions).contains(each.column())))
        .map(each -> Row.of(each.on().schema(), each.on().name(), each.column()));
  }

  private Stream<Row> policies() {
    return rights.rules().policies().stream()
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
    return rights.rules().requests().stream()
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
                    orNull(each.decidedBy()),
                    orNull(each.answer())));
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
                        orNull(each.detail())));
  }

  private boolean isOwn(String user) {
    return rights.isAdmin() || rights.user().equals(user);
  }

  private LocalDateTime time(long millis) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), definitions.zone());
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
