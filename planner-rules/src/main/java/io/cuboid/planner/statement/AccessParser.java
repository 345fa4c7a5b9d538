package io.cuboid.planner.statement;

import io.cuboid.planner.parser.generated.ParseException;
import io.cuboid.planner.statement.AccessChange.Kind;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Command.IfPresent;
import java.util.List;
import java.util.Optional;

/** The grammar of the statements about users, roles and rights. */
record AccessParser(TokenStream tokens) {

  /** Reads nothing unless the statement is one of these. */
  Optional<Command> command() throws ParseException {
    for (Kind kind : Kind.values()) {
      boolean replace = tokens.accept("CREATE", "OR", "REPLACE", kind.name());
      if (replace || tokens.accept("CREATE", kind.name())) {
        return Optional.of(create(kind, tokens.ifPresent(replace)));
      }
      if (tokens.accept("DROP", kind.name())) {
        boolean ifExists = tokens.accept("IF", "EXISTS");
        return Optional.of(
            new AccessChange.Remove(
                named(kind), ifExists, kind == Kind.USER && tokens.accept("CASCADE")));
      }
      if (tokens.accept("SHOW", "CREATE", kind.name())) {
        return Optional.of(new Command.ShowAccess(named(kind)));
      }
    }

    if (tokens.accept("ALTER", "USER")) {
      return Optional.of(alter(tokens.name()));
    }
    if (tokens.accept("REASSIGN", "OWNED", "BY")) {
      Name from = tokens.name();
      tokens.expect("TO");
      return Optional.of(new AccessChange.Reassign(from, tokens.name()));
    }
    boolean granted = tokens.accept("GRANT");
    if (granted || tokens.accept("REVOKE")) {
      return Optional.of(grant(granted));
    }
    boolean restricted = tokens.accept("RESTRICT");
    if (restricted || tokens.accept("UNRESTRICT")) {
      return Optional.of(
          new AccessChange.Restrict(restricted, tokens.qualifiedName(), tokens.list(tokens::name)));
    }
    return Optional.empty();
  }

  private AccessChange create(Kind kind, IfPresent ifPresent) throws ParseException {
    Name name = tokens.name();
    return switch (kind) {
      case USER -> user(name, ifPresent);
      case ROLE -> new AccessChange.CreateRole(name, ifPresent);
      case POLICY -> policy(name, ifPresent);
    };
  }

  private AccessChange user(Name name, IfPresent ifPresent) {
    AccessChange.Password password = password("PASSWORD");
    boolean admin = tokens.accept("ADMIN");
    boolean trusted = tokens.accept("TRUSTED");
    admin = admin || tokens.accept("ADMIN");
    expectEndWithoutEcho("ADMIN, TRUSTED or the end of the statement");
    return new AccessChange.CreateUser(name, password, admin, trusted, ifPresent);
  }

  private AccessChange alter(Name user) {
    boolean locked = tokens.accept("LOCK");
    if (locked || tokens.accept("UNLOCK")) {
      return new AccessChange.SetLocked(user, locked);
    }
    AccessChange change = new AccessChange.SetPassword(user, password("PASSWORD, LOCK or UNLOCK"));
    expectEndWithoutEcho("the end of the statement");
    return change;
  }

  private AccessChange.Password password(String expected) {
    tokens.accept("WITH");
    if (!tokens.accept("PASSWORD")) {
      throw tokens.expectedWithoutEcho(expected);
    }
    return new AccessChange.Password(
        tokens.text().orElseThrow(() -> tokens.expectedWithoutEcho("a password in single quotes")));
  }

  private void expectEndWithoutEcho(String expected) {
    if (!tokens.atEnd()) {
      throw tokens.expectedWithoutEcho(expected);
    }
  }

  private AccessChange policy(Name name, IfPresent ifPresent) throws ParseException {
    tokens.refuseParameters("A policy");
    QualifiedName on = object();
    tokens.expect("TO");
    List<Name> to = names();
    tokens.expect("USING");
    String condition = tokens.remainingText();
    tokens.expect("(");
    tokens.value();
    tokens.expect(")");
    return new AccessChange.CreatePolicy(name, on, to, condition, ifPresent);
  }

  private AccessChange.Named named(Kind kind) {
    Name name = tokens.name();
    boolean placed = kind == Kind.POLICY && tokens.at("ON");
    return new AccessChange.Named(kind, name, placed ? Optional.of(object()) : Optional.empty());
  }

  private AccessChange grant(boolean granted) throws ParseException {
    String preposition = granted ? "TO" : "FROM";
    if (tokens.accept("ROLE")) {
      List<Name> roles = names();
      tokens.expect(preposition);
      return new AccessChange.GrantRole(granted, roles, names());
    }
    List<AccessChange.Right> rights = tokens.commaSeparated(this::right);
    boolean ofReport =
        tokens.at("ON", "REPORT")
            && !tokens.at("ON", "REPORT", preposition)
            && !tokens.at("ON", "REPORT", ".");
    QualifiedName on = ofReport ? report() : object();
    tokens.expect(preposition);
    return new AccessChange.Grant(granted, rights, on, names());
  }

  private AccessChange.Right right() throws ParseException {
    for (Privilege privilege : Privilege.values()) {
      if (tokens.accept(privilege.name())) {
        boolean listed = privilege == Privilege.SELECT && tokens.at("(");
        return new AccessChange.Right(privilege, listed ? tokens.list(tokens::name) : List.of());
      }
    }
    throw tokens.expected("ROLE, SELECT, INSERT, UPDATE or DELETE");
  }

  private QualifiedName object() {
    tokens.expect("ON");
    tokens.accept("TABLE");
    return tokens.qualifiedName();
  }

  private QualifiedName report() {
    tokens.accept("ON", "REPORT");
    return new QualifiedName(
        Optional.of(new Name(ObjectDefinition.Report.SCHEMA, 0, 0)), tokens.name());
  }

  private List<Name> names() throws ParseException {
    return tokens.commaSeparated(tokens::name);
  }
}
