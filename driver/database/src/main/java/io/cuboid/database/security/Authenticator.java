package io.cuboid.database.security;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/** The logins of one database. Safe for any number of threads. */
public final class Authenticator {
  private static final Duration DELAY = Duration.ofMillis(500);

  private final AuditLog audit;

  /**
   * Who a connection is.
   *
   * @param id the user's at the time, or empty for a connection from before the first user
   * @param client where it comes from
   */
  public record Login(String user, String id, String client, Kind kind) {
    private Login(StoredRules.User user, String client) {
      this(user.name(), user.id(), client, user.admin() ? Kind.ADMIN : Kind.USER);
    }

    /** The same, for a connection that has come through a server. */
    public Login served() {
      return kind == Kind.LOCAL ? new Login(user, id, client, Kind.GUEST) : this;
    }
  }

  /** Fixed for the life of a login, since any change of an account ends its logins. */
  public enum Kind {
    USER,
    ADMIN,
    /** In process, while there are no users. */
    LOCAL,
    /** Through a server, while there are no users. */
    GUEST,
    /** What the database does by itself. */
    SYSTEM
  }

  public Authenticator(AuditLog audit) {
    this.audit = audit;
  }

  public Scram scram(CatalogSnapshot definitions, String user) {
    AccessRules rules = AccessRules.in(definitions);
    return rules
        .user(user)
        .map(StoredRules.User::password)
        .orElseGet(() -> Scram.decoy(rules.stored().secret(), user));
  }

  public Login logIn(CatalogSnapshot definitions, String user, String password, String client) {
    return logIn(definitions, user, client, scram -> scram.accepts(password));
  }

  public Login logIn(
      CatalogSnapshot definitions, String user, String authMessage, byte[] proof, String client) {
    return logIn(definitions, user, client, scram -> scram.accepts(authMessage, proof));
  }

  /**
   * A name that does not exist takes the same work and gets the same answer as a wrong password.
   */
  private Login logIn(
      CatalogSnapshot definitions, String user, String client, Predicate<Scram> proves) {
    if (!AccessRules.in(definitions).hasUsers()) {
      return new Login(user, "", client, Kind.LOCAL);
    }
    Optional<StoredRules.User> proven =
        proves.test(scram(definitions, user))
            ? AccessRules.in(definitions).user(user)
            : Optional.empty();
    if (proven.isPresent() && !proven.get().locked()) {
      audit.record(AuditLog.Event.LOGIN, proven.get().name(), client, "");
      return new Login(proven.get(), client);
    }
    audit.record(
        AuditLog.Event.FAILED_LOGIN, user, client, proven.isPresent() ? "The user is locked" : "");
    try {
      Thread.sleep(DELAY.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw SqlState.LOGIN_REFUSED.error(
        user.isEmpty()
            ? "This database has users; give a user and a password"
            : "The user or the password is wrong");
  }

  /**
   * The login with which a connection goes on after it has made the first user or set its own
   * password. The password is checked again, so that an admin's reset in between still ends the
   * login.
   */
  public Login after(AccessChange change, CatalogSnapshot definitions, Login login) {
    if (change instanceof AccessChange.CreateUser create) {
      return renewed(create.name(), create.password(), definitions, login);
    }
    return change instanceof AccessChange.SetPassword set
        ? renewed(set.user(), set.password(), definitions, login)
        : login;
  }

  private Login renewed(
      Name name, AccessChange.Password password, CatalogSnapshot definitions, Login login) {
    return AccessRules.in(definitions)
        .user(name.text())
        .filter(user -> login.id().isEmpty() || user.name().equals(login.user()))
        .filter(user -> !user.locked() && user.password().accepts(password.reveal()))
        .map(user -> new Login(user, login.client()))
        .orElse(login);
  }

  /** Why a login no longer holds, if it does not. */
  public Optional<String> whyEnded(CatalogSnapshot definitions, Login login) {
    AccessRules rules = AccessRules.in(definitions);
    if (login.kind() == Kind.SYSTEM) {
      return Optional.empty();
    }
    if (login.id().isEmpty()) {
      return Optional.of("The database now has users; connect again with a user and a password")
          .filter(unused -> rules.hasUsers());
    }
    Optional<StoredRules.User> user = rules.user(login.user());
    if (user.isEmpty() || user.get().locked()) {
      return Optional.of(
          "The user '%s' has been %s"
              .formatted(login.user(), user.isEmpty() ? "dropped" : "locked"));
    }
    return user.get().id().equals(login.id())
        ? Optional.empty()
        : Optional.of(
            "The account of '%s' has changed, which ends its logins; connect again"
                .formatted(login.user()));
  }

  /** Read anew for each statement, so that a change reaches those that are already prepared. */
  public Rights rights(CatalogSnapshot definitions, Login login) {
    Optional<String> ended = whyEnded(definitions, login);
    if (ended.isPresent()) {
      throw SqlState.LOGIN_REFUSED.error(ended.get());
    }
    AccessRules rules = AccessRules.in(definitions);

    return switch (login.kind()) {
      case USER, ADMIN -> rules.rightsOf(login.user()).orElseThrow();
      case LOCAL, SYSTEM, GUEST -> Rights.all(rules, login.user(), login.kind() == Kind.GUEST);
    };
  }
}
