package io.cuboid.database.security;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.access.Sight;
import io.cuboid.planner.statement.AccessChange.Privilege;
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

/** What one user may do, under the rules of one moment. */
public final class Rights {
  private final StoredRules rules;
  private final String user;
  private final boolean admin;
  private final boolean trusted;
  private final boolean confined;
  private final Set<String> names;

  private Rights(StoredRules rules, String user, boolean admin, boolean trusted, boolean confined) {
    this.rules = rules;
    this.user = user;
    this.admin = admin;
    this.trusted = trusted;
    this.confined = confined;
    names = new HashSet<>(rules.withRoles(user));
    names.add(StoredRules.PUBLIC);
  }

  static Rights of(StoredRules rules, StoredRules.User user) {
    return new Rights(rules, user.name(), user.admin(), user.trusted(), false);
  }

  /** Those of anyone while there are no users. */
  static Rights whole(StoredRules rules, String user) {
    return new Rights(rules, user, true, true, false);
  }

  /** Those of a server's client while there are no users: all, but only within the folder. */
  static Rights confined(StoredRules rules, String user) {
    return new Rights(rules, user, true, true, true);
  }

  /** An admin's, for what Cuboid does by itself in the course of this user's statement. */
  public Rights asAdmin() {
    return whole(rules, user);
  }

  /** Those with which a view or a cube reads. */
  public Rights ofCreator(String relation) {
    return ofOwner(Securable.of(StatementCatalog.MAIN, relation));
  }

  /** Those with which a source reads files. */
  public Rights ofSourceCreator(String source) {
    return ofOwner(Securable.source(source));
  }

  private Rights ofOwner(Securable object) {
    return rules
        .owner(object)
        .map(
            owner ->
                owner.equals(StoredRules.Owner.GUEST)
                    ? confined(rules, user)
                    : of(rules, rules.user(owner).orElseThrow()))
        .orElseGet(this::asAdmin);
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

  /** Whether listings show a schema. */
  public boolean sees(String schema) {
    return admin
        || StatementCatalog.BUILT_IN.contains(Names.key(schema))
        || grants().anyMatch(grant -> grant.on().schema().equals(Names.key(schema)));
  }

  /** Whether the user may see, change and drop the definition of something in {@code main}. */
  public boolean controls(String relation) {
    return controls(Securable.of(StatementCatalog.MAIN, relation));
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

  public StoredRules rules() {
    return rules;
  }

  /** Its creator could undo a policy or a restriction by changing the object. */
  public boolean controls(Securable object) {
    return admin
        || (owns(object)
            && rules.policiesOn(object).isEmpty()
            && rules.restrictedIn(object).isEmpty());
  }

  public boolean sees(Securable object) {
    return admin || owns(object) || grants().anyMatch(grant -> grant.on().equals(object));
  }

  /** On the whole object, or on some of its columns. */
  public boolean may(Privilege privilege, Securable object) {
    return admin || owns(object) || !granted(privilege, object).isEmpty();
  }

  /** Whether the user may read the object as a whole, short of what is restricted in it. */
  public boolean opens(Securable object) {
    return admin || owns(object) || granted(Privilege.SELECT, object).contains("");
  }

  /** The standing of each column. Whoever may only write a table sees what a reader would. */
  public Function<String, Sight.Standing> columns(Securable object) {
    return columns(object, opens(object) || !may(Privilege.SELECT, object));
  }

  /** The same if the user could read the object as a whole, as they do through another's view. */
  public Function<String, Sight.Standing> restrictions(Securable object) {
    return columns(object, true);
  }

  /** Whether any column of another object is restricted for the user. */
  public boolean isRestrictedOutside(Securable object) {
    return !admin
        && rules.restrictions().stream()
            .map(StoredRules.Restriction::on)
            .distinct()
            .anyMatch(other -> !other.equals(object) && !closedNames(other).isEmpty());
  }

  private Function<String, Sight.Standing> columns(Securable object, boolean whole) {
    Set<String> granted = granted(Privilege.SELECT, object);
    List<String> restricted = rules.restrictedIn(object);
    return column -> {
      String key = rules.key(object, column);
      if (admin || (!column.isEmpty() && granted.contains(key))) {
        return Sight.Standing.GRANTED;
      }
      return whole && !restricted.contains(key) ? Sight.Standing.OPEN : Sight.Standing.CLOSED;
    };
  }

  /** The restricted columns that the user has not been granted, short of those a table has lost. */
  public List<String> withheld(Securable object, CatalogSnapshot definitions) {
    List<String> closed = closedNames(object);
    if (closed.isEmpty() || !object.schema().equals(StatementCatalog.MAIN)) {
      return closed;
    }
    return definitions
        .tables()
        .table(object.name())
        .map(
            table ->
                table.columns().stream()
                    .map(column -> rules.key(object, column.name()))
                    .filter(closed::contains)
                    .toList())
        .orElse(closed);
  }

  private List<String> closedNames(Securable object) {
    Function<String, Sight.Standing> standing = columns(object);
    return rules.restrictedIn(object).stream()
        .filter(column -> standing.apply(column) == Sight.Standing.CLOSED)
        .toList();
  }

  public boolean seesAllColumns(Securable object, CatalogSnapshot definitions) {
    return withheld(object, definitions).isEmpty()
        && (opens(object) || !may(Privilege.SELECT, object));
  }

  /** The policies that name the user, or nothing if the user's rows are not limited at all. */
  public Optional<List<StoredRules.Policy>> policies(Securable object) {
    List<StoredRules.Policy> all = rules.policiesOn(object);
    return admin || all.isEmpty()
        ? Optional.empty()
        : Optional.of(
            all.stream().filter(policy -> !Collections.disjoint(policy.to(), names)).toList());
  }

  /** Whether the same user's later rights allow all on an object that these do. */
  boolean areKeptBy(Rights later, Securable object) {
    Optional<Set<String>> rows = conditions(object);
    return rules.owner(object).equals(later.rules.owner(object))
        && Stream.of(Privilege.values())
            .allMatch(each -> later.granted(each, object).containsAll(granted(each, object)))
        && closedNames(object).containsAll(later.closedNames(object))
        && later
            .conditions(object)
            .map(now -> rows.isPresent() && now.containsAll(rows.get()))
            .orElse(true);
  }

  private Optional<Set<String>> conditions(Securable object) {
    return policies(object)
        .map(own -> own.stream().map(StoredRules.Policy::condition).collect(Collectors.toSet()));
  }

  /** Those of another user under the same rules, if there is one. */
  Optional<Rights> ofUser(String name) {
    return rules.user(name).map(found -> of(rules, found));
  }

  public Stream<StoredRules.Grant> grants() {
    return rules.grants().stream().filter(grant -> names.contains(grant.to()));
  }

  private boolean owns(Securable object) {
    return rules.owner(object).filter(user::equals).isPresent();
  }

  private Set<String> granted(Privilege privilege, Securable object) {
    return grants()
        .filter(grant -> grant.on().equals(object) && grant.privilege() == privilege)
        .map(StoredRules.Grant::column)
        .collect(Collectors.toSet());
  }
}
