package io.cuboid.planner.statement;

import io.cuboid.planner.parser.generated.ParseException;
import io.cuboid.planner.statement.AccessChange.Kind;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Command.IfPresent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The grammar of the statements about users, roles and rights. */
final class AccessParser {
  private final TokenStream words;

  AccessParser(TokenStream words) {
    this.words = words;
  }

  /** Reads nothing unless the statement is one of these. */
  Optional<Command> command() throws ParseException {
    for (Kind kind : Kind.values()) {
      boolean replace = words.take("CREATE", "OR", "REPLACE", kind.name());
      if (replace || words.take("CREATE", kind.name())) {
        return Optional.of(create(kind, words.ifPresent(replace)));
      }
      if (words.take("DROP", kind.name())) {
        boolean ifExists = words.take("IF", "EXISTS");
        return Optional.of(
            new AccessChange.Remove(
                named(kind), ifExists, kind == Kind.USER && words.take("CASCADE")));
      }
      if (words.take("SHOW", "CREATE", kind.name())) {
        return Optional.of(new Command.ShowAccess(named(kind)));
      }
    }

    if (words.take("ALTER", "USER")) {
      return Optional.of(alter(words.name()));
    }
    if (words.take("REASSIGN", "OWNED", "BY")) {
      Name from = words.name();
      words.expect("TO");
      return Optional.of(new AccessChange.Reassign(from, words.name()));
    }
    boolean granted = words.take("GRANT");
    if (granted || words.take("REVOKE")) {
      return Optional.of(grant(granted));
    }
    boolean restricted = words.take("RESTRICT");
    if (restricted || words.take("UNRESTRICT")) {
      return Optional.of(
          new AccessChange.Restricting(restricted, words.qualifiedName(), words.list(words::name)));
    }
    return Optional.empty();
  }

  private AccessChange create(Kind kind, IfPresent ifPresent) throws ParseException {
    Name name = words.name();
    return switch (kind) {
      case USER -> user(name, ifPresent);
      case ROLE -> new AccessChange.CreateRole(name, ifPresent);
      case POLICY -> policy(name, ifPresent);
    };
  }

  private AccessChange user(Name name, IfPresent ifPresent) {
    AccessChange.Password password = password("PASSWORD");
    boolean admin = words.take("ADMIN");
    boolean trusted = words.take("TRUSTED");
    admin = admin || words.take("ADMIN");
    endQuietly("ADMIN, TRUSTED or the end of the statement");
    return new AccessChange.CreateUser(name, password, admin, trusted, ifPresent);
  }

  private AccessChange alter(Name user) {
    boolean locked = words.take("LOCK");
    if (locked || words.take("UNLOCK")) {
      return new AccessChange.SetLocked(user, locked);
    }
    AccessChange change = new AccessChange.SetPassword(user, password("PASSWORD, LOCK or UNLOCK"));
    endQuietly("the end of the statement");
    return change;
  }

  private AccessChange.Password password(String expected) {
    words.take("WITH");
    if (!words.take("PASSWORD")) {
      throw words.expectedQuietly(expected);
    }
    return new AccessChange.Password(
        words.text().orElseThrow(() -> words.expectedQuietly("a password in single quotes")));
  }

  private void endQuietly(String expected) {
    if (!words.atEnd()) {
      throw words.expectedQuietly(expected);
    }
  }

  private AccessChange policy(Name name, IfPresent ifPresent) throws ParseException {
    words.refuseParameters("A policy");
    QualifiedName on = object();
    words.expect("TO");
    List<Name> to = names();
    words.expect("USING");
    String condition = words.rest();
    words.expect("(");
    words.value();
    words.expect(")");
    return new AccessChange.CreatePolicy(name, on, to, condition, ifPresent);
  }

  private AccessChange.Named named(Kind kind) {
    Name name = words.name();
    boolean placed = kind == Kind.POLICY && words.at("ON");
    return new AccessChange.Named(kind, name, placed ? Optional.of(object()) : Optional.empty());
  }

  private AccessChange grant(boolean granted) throws ParseException {
    String preposition = granted ? "TO" : "FROM";
    if (words.take("ROLE")) {
      List<Name> roles = names();
      words.expect(preposition);
      return new AccessChange.Membership(granted, roles, names());
    }
    List<AccessChange.Right> rights = new ArrayList<>();
    do {
      rights.add(right());
    } while (words.take(","));
    boolean ofReport =
        words.at("ON", "REPORT")
            && !words.at("ON", "REPORT", preposition)
            && !words.at("ON", "REPORT", ".");
    QualifiedName on = ofReport ? report() : object();
    words.expect(preposition);
    return new AccessChange.Granting(granted, rights, on, names());
  }

  private AccessChange.Right right() throws ParseException {
    for (Privilege privilege : Privilege.values()) {
      if (words.take(privilege.name())) {
        boolean listed = privilege == Privilege.SELECT && words.at("(");
        return new AccessChange.Right(privilege, listed ? words.list(words::name) : List.of());
      }
    }
    throw words.expected("ROLE, SELECT, INSERT, UPDATE or DELETE");
  }

  private QualifiedName object() {
    words.expect("ON");
    words.take("TABLE");
    return words.qualifiedName();
  }

  private QualifiedName report() {
    words.take("ON", "REPORT");
    return new QualifiedName(Optional.of(new Name(ObjectDefinition.Report.SCHEMA, 0, 0)), words.name());
  }

  private List<Name> names() {
    List<Name> names = new ArrayList<>();
    do {
      names.add(words.name());
    } while (words.take(","));
    return names;
  }
}
