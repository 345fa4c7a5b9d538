package io.cuboid.database.security;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.StoredJson;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * All that is stored about access, as one JSON text whose keys are the components' names. Users,
 * roles and columns are named in lower case. Only a {@link #copyIn copy} may be changed.
 *
 * @param secret derives a salt for each name that is no user's
 * @param format1Names those whose spelling {@link Format1Rules} could not recover, each after its
 *     schema and table if it has them. A name leaves the list with its last rule
 */
public record StoredRules(
    String secret,
    List<User> users,
    List<String> roles,
    List<Member> members,
    List<Grant> grants,
    List<Restriction> restrictions,
    List<Policy> policies,
    List<Owner> owners,
    List<Request> requests,
    List<List<String>> format1Names) {
  /** The role that every user has. */
  static final String PUBLIC = "public";

  static final String KIND = StoredDefinition.ACCESS;

  /** Each login carries the id, so a new id ends all of the user's logins. */
  public record User(
      String name, String id, Scram password, boolean admin, boolean trusted, boolean locked) {}

  /** A user or a role that has a role. */
  public record Member(String role, String name) {}

  /** The column is empty for a privilege on the whole table. */
  public record Grant(Securable on, Privilege privilege, String column, String to) {}

  public record Restriction(Securable on, String column) {}

  public record Policy(String name, Securable on, List<String> to, String condition) {
    Policy without(String grantee) {
      return new Policy(
          name, on, to.stream().filter(each -> !each.equals(grantee)).toList(), condition);
    }
  }

  /** The creator of an object, unless that was an admin. */
  public record Owner(Securable of, String user) {
    /** A client of a server without users. What it defines stays confined, whoever reads it. */
    static final String GUEST = "";
  }

  /** The state is pending, approved or rejected, and the time in milliseconds since 1970. */
  public record Request(
      int id,
      long at,
      String user,
      Securable on,
      String column,
      String reason,
      String state,
      String decidedBy,
      String answer) {
    static final String PENDING = "pending";
  }

  static final StoredRules EMPTY =
      new StoredRules(
          "", List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
          List.of(), List.of());

  static StoredRules parse(String json, CatalogSnapshot definitions) {
    StoredRules stored = StoredJson.read(json, StoredRules.class);
    return stored.format1Names == null ? new Format1Rules(stored, definitions).migrate() : stored;
  }

  public static StoredRules copyIn(CatalogSnapshot definitions) {
    AccessRules current = AccessRules.in(definitions);
    StoredRules rules = current.stored();
    return new StoredRules(
        current.isStored() ? rules.secret : UUID.randomUUID().toString(),
        new ArrayList<>(rules.users),
        new ArrayList<>(rules.roles),
        new ArrayList<>(rules.members),
        new ArrayList<>(rules.grants),
        new ArrayList<>(rules.restrictions),
        new ArrayList<>(rules.policies),
        new ArrayList<>(rules.owners),
        new ArrayList<>(rules.requests),
        new ArrayList<>(rules.format1Names));
  }

  public void saveIn(Transaction transaction) {
    if (!format1Names.isEmpty()) {
      format1Names.retainAll(namesInUse());
    }
    transaction.define(new StoredDefinition(KIND, KIND, StoredJson.write(this)));
  }

  /** In the form of {@link #format1Names}. */
  private Set<List<String>> namesInUse() {
    Set<List<String>> used = new HashSet<>();
    BiConsumer<Securable, String> use =
        (on, column) -> {
          used.add(List.of(on.schema(), on.name()));
          used.add(List.of(on.schema(), on.name(), column));
        };
    Stream.of(users.stream().map(User::name), roles.stream(), policies.stream().map(Policy::name))
        .flatMap(names -> names)
        .forEach(name -> used.add(List.of(name)));
    grants.forEach(each -> use.accept(each.on, each.column));
    restrictions.forEach(each -> use.accept(each.on, each.column));
    policies.forEach(each -> use.accept(each.on, ""));
    requests.stream()
        .filter(each -> each.state.equals(Request.PENDING))
        .forEach(each -> use.accept(each.on, each.column));
    return used;
  }

  /**
   * The form in which these rules hold a name: that of a user, a role or a policy, or else of a
   * table within its schema, or of a column within its schema and table.
   */
  public String key(String name, String... within) {
    if (!format1Names.isEmpty()) {
      String stored = Format1Rules.key(name);
      if (format1Names.contains(Plans.concat(List.of(within), List.of(stored)))) {
        return stored;
      }
    }
    return Names.key(name);
  }

  public String key(Securable object, String column) {
    return key(column, object.schema(), object.name());
  }

  public Optional<User> user(String name) {
    String key = key(name);
    return users.stream().filter(user -> user.name.equals(key)).findFirst();
  }

  public boolean hasRole(Name name) {
    return roles.contains(key(name.text()));
  }

  /** The key of a user or a role; an error if there is none. */
  public String grantee(Name name) {
    return grantee(name, true);
  }

  /** A suggestion would tell one user of the others' names. */
  public String grantee(Name name, boolean suggesting) {
    List<String> known =
        Stream.of(users.stream().map(User::name), roles.stream(), Stream.of(PUBLIC))
            .flatMap(each -> each)
            .toList();
    String key = key(name.text());
    if (!known.contains(key)) {
      throw name.error(
          SqlState.UNKNOWN_OBJECT,
          "Unknown user or role '"
              + name.text()
              + "'"
              + (suggesting ? Names.suggestion(name.text(), known) : ""));
    }
    return key;
  }

  /** A name, and every role that it has, directly or through other roles. */
  Set<String> withRoles(String name) {
    List<String> found = new ArrayList<>(List.of(name));
    for (int next = 0; next < found.size(); next++) {
      for (Member member : members) {
        if (member.name.equals(found.get(next)) && !found.contains(member.role)) {
          found.add(member.role);
        }
      }
    }
    return Set.copyOf(found);
  }

  public static <T> void addOnce(List<T> list, T item) {
    if (!list.contains(item)) {
      list.add(item);
    }
  }
}
