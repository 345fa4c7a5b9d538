package io.cuboid.database.security;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.planner.access.TablePrivileges;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one user may do, under the rules of one snapshot. */
public final class Rights {
  private final AccessRules rules;
  private final String user;
  private final boolean admin;
  private final boolean trusted;
  private final boolean confined;

  /** The user, their roles and PUBLIC. This and the next two are empty for an admin. */
  private final Set<String> grantees = new HashSet<>();

  private final Set<String> grantedSchemas = new HashSet<>();
  private final Set<Securable> withClosedColumns = new HashSet<>();

  private Rights(AccessRules rules, String user, boolean admin, boolean trusted, boolean confined) {
    this.rules = rules;
    this.user = user;
    this.admin = admin;
    this.trusted = trusted;
    this.confined = confined;
    if (!admin) {
      grantees.addAll(rules.stored().withRoles(user));
      grantees.add(StoredRules.PUBLIC);
      grants().forEach(grant -> grantedSchemas.add(grant.on().schema()));
      rules.stored().restrictions().stream()
          .map(StoredRules.Restriction::on)
          .filter(object -> !closedColumns(object).isEmpty())
          .forEach(withClosedColumns::add);
    }
  }

  static Rights of(AccessRules rules, StoredRules.User user) {
    return new Rights(rules, user.name(), user.admin(), user.trusted(), false);
  }

  /**
   * All rights, as anyone has while there are no users.
   *
   * @param confined to the database's folder, as the clients of a server are
   */
  static Rights all(AccessRules rules, String user, boolean confined) {
    return new Rights(rules, user, true, true, confined);
  }

  /** An admin's, for what Cuboid does by itself in the course of this user's statement. */
  public Rights asAdmin() {
    return all(rules, user, false);
  }

  /** Those of an object's owner, with which a view, a cube or a source reads. */
  public Rights ofOwner(Securable object) {
    return rules
        .on(object)
        .owner()
        .map(
            owner ->
                owner.equals(StoredRules.Owner.GUEST)
                    ? all(rules, user, true)
                    : rules.rightsOf(owner).orElseThrow())
        .orElseGet(this::asAdmin);
  }

  public AccessRules rules() {
    return rules;
  }

  public String user() {
    return user;
  }

  public boolean isAdmin() {
    return admin;
  }

  /** Whether nothing outside the database's folder may be reached. */
  public boolean isConfined() {
    return confined;
  }

  /** Whether the user may set session values. */
  public boolean isTrusted() {
    return trusted || admin;
  }

  public void requireAdmin(String action) {
    if (!admin) {
      throw SqlState.DENIED.error("Only an admin may " + action);
    }
  }

  public void requireUnconfined(String action) {
    if (confined) {
      throw SqlState.DENIED.error(
          "The clients of a server without users may not %s; use the sql command on the database's folder"
              .formatted(action));
    }
  }

  /** One error for a missing and a forbidden table, so that it does not tell which names exist. */
  public CuboidException unknownOrDenied(QualifiedName table, String action) {
    Name name = table.name();
    List<String> granted =
        grants().map(grant -> grant.on().name()).filter(each -> !name.is(each)).toList();
    return SqlState.DENIED.error(
        "There is no table '%s' that the user '%s' may %s%s"
            .formatted(table, user, action, Names.suggestion(name.text(), granted)));
  }

  /** Whether listings show a schema. */
  public boolean sees(String schema) {
    String key = Names.key(schema);
    return admin || SchemaNames.BUILT_IN.contains(key) || grantedSchemas.contains(key);
  }

  /** Whether listings show an object, as they do with any right on it. */
  public boolean sees(Securable object) {
    return admin || owns(object) || rules.on(object).grants().stream().anyMatch(this::holds);
  }

  /**
   * Whether the user may see, change and drop an object's definition. An owner loses that to a
   * policy or a restriction, which they could otherwise undo.
   */
  public boolean controls(Securable object) {
    AccessRules.ObjectRules on = rules.on(object);
    return admin || (owns(object) && on.policies().isEmpty() && on.restricted().isEmpty());
  }

  /** On the whole object, or on some of its columns. */
  public boolean may(Privilege privilege, Securable object) {
    return admin || owns(object) || !granted(privilege, object).isEmpty();
  }

  /** Whether the user may read every column that is not restricted. */
  public boolean maySelectAll(Securable object) {
    return admin || owns(object) || granted(Privilege.SELECT, object).contains("");
  }

  /** The access to each column. Whoever may only write a table sees what a reader would. */
  public Function<String, TablePrivileges.ColumnAccess> columns(Securable object) {
    return columns(object, maySelectAll(object) || !may(Privilege.SELECT, object));
  }

  /** The access by restrictions alone, which is what holds through another user's view. */
  public Function<String, TablePrivileges.ColumnAccess> restrictions(Securable object) {
    return columns(object, true);
  }

  private Function<String, TablePrivileges.ColumnAccess> columns(Securable object, boolean whole) {
    Set<String> granted = granted(Privilege.SELECT, object);
    List<String> restricted = rules.on(object).restricted();
    return column -> {
      String key = rules.stored().key(object, column);
      if (admin || (!column.isEmpty() && granted.contains(key))) {
        return TablePrivileges.ColumnAccess.GRANTED;
      }
      return whole && !restricted.contains(key)
          ? TablePrivileges.ColumnAccess.OPEN
          : TablePrivileges.ColumnAccess.CLOSED;
    };
  }

  /** Whether any column of another object is restricted for the user. */
  public boolean isRestrictedOutside(Securable object) {
    return withClosedColumns.size() > (withClosedColumns.contains(object) ? 1 : 0);
  }

  /** The restricted columns that the user has not been granted, without any that were dropped. */
  public List<String> withheld(Securable object, CatalogSnapshot definitions) {
    List<String> closed = closedColumns(object);
    if (closed.isEmpty() || !object.schema().equals(SchemaNames.MAIN)) {
      return closed;
    }
    return definitions
        .tables()
        .table(object.name())
        .map(
            table ->
                table.columns().stream()
                    .map(column -> rules.stored().key(object, column.name()))
                    .filter(closed::contains)
                    .toList())
        .orElse(closed);
  }

  private List<String> closedColumns(Securable object) {
    Function<String, TablePrivileges.ColumnAccess> columnAccess = columns(object);
    return rules.on(object).restricted().stream()
        .filter(column -> columnAccess.apply(column) == TablePrivileges.ColumnAccess.CLOSED)
        .toList();
  }

  public boolean seesAllColumns(Securable object, CatalogSnapshot definitions) {
    return withheld(object, definitions).isEmpty()
        && (maySelectAll(object) || !may(Privilege.SELECT, object));
  }

  /** The policies that name the user, or nothing if the user's rows are not limited at all. */
  public Optional<List<StoredRules.Policy>> policies(Securable object) {
    List<StoredRules.Policy> all = rules.on(object).policies();
    return admin || all.isEmpty()
        ? Optional.empty()
        : Optional.of(
            all.stream().filter(policy -> !Collections.disjoint(policy.to(), grantees)).toList());
  }

  /** Whether the same user's later rights allow all on an object that these do. */
  boolean areKeptBy(Rights later, Securable object) {
    Optional<Set<String>> rows = conditions(object);
    return rules.on(object).owner().equals(later.rules.on(object).owner())
        && Stream.of(Privilege.values())
            .allMatch(each -> later.granted(each, object).containsAll(granted(each, object)))
        && closedColumns(object).containsAll(later.closedColumns(object))
        && later
            .conditions(object)
            .map(now -> rows.isPresent() && now.containsAll(rows.get()))
            .orElse(true);
  }

  private Optional<Set<String>> conditions(Securable object) {
    return policies(object)
        .map(own -> own.stream().map(StoredRules.Policy::condition).collect(Collectors.toSet()));
  }

  /** Whether a grant is to the user, to one of their roles or to PUBLIC. */
  public boolean holds(StoredRules.Grant grant) {
    return grantees.contains(grant.to());
  }

  Set<String> grantees() {
    return grantees;
  }

  private Stream<StoredRules.Grant> grants() {
    return rules.stored().grants().stream().filter(this::holds);
  }

  private boolean owns(Securable object) {
    return rules.on(object).owners().contains(user);
  }

  private Set<String> granted(Privilege privilege, Securable object) {
    return rules.on(object).grants().stream()
        .filter(grant -> holds(grant) && grant.privilege() == privilege)
        .map(StoredRules.Grant::column)
        .collect(Collectors.toSet());
  }
}
