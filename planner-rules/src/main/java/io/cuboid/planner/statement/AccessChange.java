package io.cuboid.planner.statement;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A statement that changes users, roles or their rights. */
public sealed interface AccessChange extends Command.Write {
  /**
   * Whether it changes only access rules. All do except {@code DROP USER ... CASCADE}, which drops
   * objects too.
   */
  default boolean touchesOnlyRules() {
    return !(this instanceof Remove remove && remove.cascade());
  }

  /** What may be granted on a table. */
  enum Privilege {
    SELECT,
    INSERT,
    UPDATE,
    DELETE
  }

  /** The kinds of object that these statements create, drop and show. */
  enum Kind {
    USER,
    ROLE,
    POLICY;

    public String noun() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A password, which no message or log can print by accident. */
  final class Password {
    private final String text;

    public Password(String text) {
      this.text = text;
    }

    public String reveal() {
      return text;
    }
  }

  /** {@code CREATE USER}. */
  record CreateUser(
      Name name, Password password, boolean admin, boolean trusted, IfPresent ifPresent)
      implements AccessChange {}

  /** {@code ALTER USER ... PASSWORD}. */
  record SetPassword(Name user, Password password) implements AccessChange {}

  /** {@code ALTER USER ... LOCK} or {@code UNLOCK}. */
  record SetLocked(Name user, boolean locked) implements AccessChange {}

  /** {@code REASSIGN OWNED BY ... TO}. */
  record Reassign(Name from, Name to) implements AccessChange {}

  /** {@code CREATE ROLE}. */
  record CreateRole(Name name, IfPresent ifPresent) implements AccessChange {}

  /** {@code CREATE POLICY}, with its condition as typed. */
  record CreatePolicy(
      Name name, QualifiedName on, List<Name> to, String condition, IfPresent ifPresent)
      implements AccessChange {}

  /** Names a user, a role or a policy. A policy needs its table only if its name is not unique. */
  record Named(Kind kind, Name name, Optional<QualifiedName> on) {}

  /** {@code DROP USER}, {@code ROLE} or {@code POLICY}. Only a user's can cascade. */
  record Remove(Named named, boolean ifExists, boolean cascade) implements AccessChange {}

  /** {@code GRANT ROLE} or {@code REVOKE ROLE}. */
  record GrantRole(boolean granted, List<Name> roles, List<Name> members) implements AccessChange {}

  /** A privilege on a whole table, or on the columns listed. */
  record Right(Privilege privilege, List<Name> columns) {}

  /** {@code GRANT} or {@code REVOKE}. */
  record Grant(boolean granted, List<Right> rights, QualifiedName on, List<Name> to)
      implements AccessChange {}

  /** {@code RESTRICT} or {@code UNRESTRICT}. */
  record Restrict(boolean restricted, QualifiedName on, List<Name> columns)
      implements AccessChange {}
}
