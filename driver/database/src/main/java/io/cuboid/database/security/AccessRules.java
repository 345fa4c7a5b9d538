package io.cuboid.database.security;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.planner.access.RowPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The stored rules, indexed by object and by user. Immutable, and parsed once for each change. */
public final class AccessRules {
  private static final AccessRules NONE = new AccessRules(StoredRules.EMPTY);

  private final StoredRules stored;
  private final Map<String, StoredRules.User> users = new HashMap<>();
  private final Map<Securable, ObjectRules> byObject = new HashMap<>();
  private final Map<String, Rights> rightsByUser = new ConcurrentHashMap<>();
  private final Map<String, RowPolicy> conditions = new ConcurrentHashMap<>();

  /** All rules on one object. It has no owner if an admin made it, and never more than one. */
  record ObjectRules(
      List<String> owners,
      List<StoredRules.Grant> grants,
      List<String> restricted,
      List<StoredRules.Policy> policies) {
    static final ObjectRules EMPTY = new ObjectRules(List.of(), List.of(), List.of(), List.of());

    Optional<String> owner() {
      return owners.stream().findFirst();
    }
  }

  private AccessRules(StoredRules stored) {
    this.stored = stored;
    stored.users().forEach(user -> users.put(user.name(), user));
    stored.owners().forEach(owner -> index(owner.of()).owners.add(owner.user()));
    stored.grants().forEach(grant -> index(grant.on()).grants.add(grant));
    stored.restrictions().forEach(each -> index(each.on()).restricted.add(each.column()));
    stored.policies().forEach(policy -> index(policy.on()).policies.add(policy));
  }

  private ObjectRules index(Securable object) {
    return byObject.computeIfAbsent(
        object,
        unused ->
            new ObjectRules(
                new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
  }

  public static AccessRules in(CatalogSnapshot definitions) {
    return definitions
        .parsed(
            StoredRules.KIND,
            StoredRules.KIND,
            AccessRules.class,
            json -> new AccessRules(StoredRules.parse(json, definitions)))
        .orElse(NONE);
  }

  /** For reading only; {@link StoredRules#copyIn} gives rules to change. */
  public StoredRules stored() {
    return stored;
  }

  /** From the first user on there is always an admin. */
  public boolean hasUsers() {
    return !users.isEmpty();
  }

  /** Whether the database has ever had a user, a role or a rule. */
  boolean isStored() {
    return this != NONE;
  }

  Optional<StoredRules.User> user(String name) {
    return Optional.ofNullable(users.get(stored.key(name)));
  }

  Optional<Rights> rightsOf(String user) {
    return user(user)
        .map(found -> rightsByUser.computeIfAbsent(found.name(), name -> Rights.of(this, found)));
  }

  ObjectRules on(Securable object) {
    return byObject.getOrDefault(object, ObjectRules.EMPTY);
  }

  public RowPolicy condition(StoredRules.Policy policy) {
    return conditions.computeIfAbsent(policy.condition(), RowPolicy::parse);
  }

  /**
   * Whether other rules say the same about some objects, and about the accounts and roles of a user
   * and of the objects' owners, with whose grants views and cubes read.
   */
  public boolean agreeWith(AccessRules other, String user, Stream<Securable> objects) {
    return this == other
        || (stored.format1Names().equals(other.stored.format1Names())
            && hasSameAccount(other, user)
            && objects.allMatch(
                object ->
                    on(object).equals(other.on(object))
                        && on(object).owners.stream()
                            .allMatch(owner -> hasSameAccount(other, owner))));
  }

  private boolean hasSameAccount(AccessRules other, String user) {
    return user(user).equals(other.user(user))
        && rightsOf(user).map(Rights::grantees).equals(other.rightsOf(user).map(Rights::grantees));
  }
}
