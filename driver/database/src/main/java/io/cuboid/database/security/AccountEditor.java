package io.cuboid.database.security;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command.IfPresent;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The statements that change users and roles, on a copy of the rules. */
public record AccountEditor(StoredRules rules, CatalogSnapshot definitions) {
  public void create(AccessChange.CreateUser create) {
    Name name = create.name();
    Optional<StoredRules.User> before = rules.user(name.text());
    if (!shouldCreate(name, before.isPresent(), create.ifPresent())) {
      return;
    }
    put(
        rules.key(name.text()),
        verifier(create.password()),
        create.admin(),
        create.trusted(),
        before.filter(StoredRules.User::locked).isPresent());
    requireAnAdmin(
        name,
        rules.users().size() == 1 && before.isEmpty()
            ? "The first user must be an ADMIN"
            : "The last admin must stay one");
  }

  public void setPassword(AccessChange.SetPassword set) {
    StoredRules.User user = user(set.user());
    put(user.name(), verifier(set.password()), user.admin(), user.trusted(), user.locked());
  }

  public void setLocked(AccessChange.SetLocked set) {
    StoredRules.User user = user(set.user());
    if (user.locked() != set.locked()) {
      put(user.name(), user.password(), user.admin(), user.trusted(), set.locked());
      requireAnAdmin(set.user(), "The last admin cannot be locked");
    }
  }

  public void reassign(AccessChange.Reassign reassign) {
    String from = user(reassign.from()).name();
    String to = user(reassign.to()).name();
    rules
        .owners()
        .replaceAll(
            owner -> owner.user().equals(from) ? new StoredRules.Owner(owner.of(), to) : owner);
  }

  public void create(AccessChange.CreateRole create) {
    Name name = create.name();
    if (shouldCreate(name, rules.hasRole(name), create.ifPresent())) {
      StoredRules.addOnce(rules.roles(), rules.key(name.text()));
    }
  }

  /**
   * The user's tables pass to the admins. Views and cubes cannot: they read with their owner's
   * grants.
   */
  public void dropUser(Name name, boolean withWhatTheyOwn) {
    StoredRules.User user = user(name);
    List<Securable> readers =
        rules.owners().stream()
            .filter(
                owner ->
                    owner.user().equals(user.name())
                        && !owner.of().isReport()
                        && !owner.of().is(ObjectKind.TABLE, definitions))
            .map(StoredRules.Owner::of)
            .toList();
    if (!readers.isEmpty() && !withWhatTheyOwn) {
      throw name.error(
          SqlState.IN_USE,
          "Cannot drop the user '%1$s', whose grants %2$s read with. REASSIGN OWNED BY %3$s TO another user hands those over, CASCADE drops all that the user owns, and ALTER USER %3$s LOCK ends their access now"
              .formatted(name.text(), readers, Quoting.name(name.text())));
    }
    rules.users().remove(user);
    requireAnAdmin(name, "The last admin cannot be dropped");
    rules.owners().removeIf(owner -> owner.user().equals(user.name()));
    rules
        .requests()
        .removeIf(
            request ->
                request.user().equals(user.name())
                    && request.state().equals(StoredRules.Request.PENDING));
    forget(user.name());
  }

  public void dropRole(Name name) {
    String role = role(name);
    rules.roles().remove(role);
    forget(role);
  }

  public void change(AccessChange.GrantRole change) {
    for (Name role : change.roles()) {
      for (Name member : change.members()) {
        StoredRules.Member pair = new StoredRules.Member(role(role), rules.grantee(member));
        if (!change.granted()) {
          rules.members().remove(pair);
        } else if (pair.name().equals(StoredRules.PUBLIC)
            || rules.withRoles(pair.role()).contains(pair.name())) {
          throw member.error(
              SqlState.INVALID_STATEMENT, "A role cannot be granted to PUBLIC, or in a circle");
        } else {
          StoredRules.addOnce(rules.members(), pair);
        }
      }
    }
  }

  public StoredRules.User user(Name name) {
    return rules
        .user(name.text())
        .orElseThrow(
            () ->
                unknown("user", name, rules.users().stream().map(StoredRules.User::name).toList()));
  }

  public String role(Name name) {
    if (!rules.hasRole(name)) {
      throw unknown("role", name, rules.roles());
    }
    return rules.key(name.text());
  }

  public static CuboidException unknown(String noun, Name name, List<String> known) {
    return name.error(
        SqlState.UNKNOWN_OBJECT,
        "Unknown " + noun + " '" + name.text() + "'" + Names.suggestion(name.text(), known));
  }

  /** A policy that no longer names anyone is kept; without it, its table would show all rows. */
  private void forget(String name) {
    rules.members().removeIf(member -> member.name().equals(name) || member.role().equals(name));
    rules.grants().removeIf(grant -> grant.to().equals(name));
    rules.policies().replaceAll(policy -> policy.without(name));
  }

  private boolean shouldCreate(Name name, boolean sameKind, IfPresent ifPresent) {
    if (name.text().isBlank()) {
      throw name.error(SqlState.SYNTAX_ERROR, "A name cannot be empty");
    }
    if (sameKind && ifPresent != IfPresent.FAIL) {
      return ifPresent == IfPresent.REPLACE;
    }
    if (name.is(StoredRules.PUBLIC) || rules.hasRole(name) || rules.user(name.text()).isPresent()) {
      throw name.error(
          SqlState.ALREADY_EXISTS, "A user or a role named '" + name.text() + "' already exists");
    }
    return true;
  }

  /** Stores an account under a new id, which ends all its logins. */
  private void put(String name, Scram password, boolean admin, boolean trusted, boolean locked) {
    rules.users().removeIf(each -> each.name().equals(name));
    rules
        .users()
        .add(
            new StoredRules.User(
                name, UUID.randomUUID().toString(), password, admin, trusted, locked));
  }

  private void requireAnAdmin(Name name, String message) {
    if (rules.users().stream().noneMatch(user -> user.admin() && !user.locked())) {
      throw name.error(SqlState.INVALID_STATEMENT, message);
    }
  }

  private static Scram verifier(AccessChange.Password password) {
    if (password.reveal().isBlank()) {
      throw SqlState.BAD_ARGUMENT.error("A password cannot be empty");
    }
    return Scram.of(password.reveal());
  }
}
