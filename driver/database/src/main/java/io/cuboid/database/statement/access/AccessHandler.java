package io.cuboid.database.statement.access;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.AccessRules;
import io.cuboid.database.security.AccountEditor;
import io.cuboid.database.security.StoredRules;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.AccessChange.Kind;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs a statement about users, roles or rights. */
public record AccessHandler(AccessChange change, StatementContext context) implements WriteHandler {
  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    StatementCatalog catalog = context.catalog();
    StoredRules rules = StoredRules.copyIn(catalog.definitions());
    AccountEditor accounts = new AccountEditor(rules, catalog.definitions());
    GrantEditor grants = new GrantEditor(rules, catalog, new ArrayList<>());
    if (change instanceof AccessChange.CreateUser create) {
      accounts.create(create);
    } else if (change instanceof AccessChange.SetPassword set) {
      accounts.setPassword(set);
    } else if (change instanceof AccessChange.SetLocked set) {
      accounts.setLocked(set);
    } else if (change instanceof AccessChange.Reassign reassign) {
      accounts.reassign(reassign);
    } else if (change instanceof AccessChange.CreateRole create) {
      accounts.create(create);
    } else if (change instanceof AccessChange.GrantRole membership) {
      accounts.change(membership);
    } else if (change instanceof AccessChange.Grant granting) {
      grants.change(granting);
    } else if (change instanceof AccessChange.Restrict restricting) {
      grants.change(restricting);
    } else if (change instanceof AccessChange.CreatePolicy create) {
      grants.create(create);
    } else {
      remove((AccessChange.Remove) change, accounts, grants);
    }
    rules.saveIn(context.transaction());
    return new Result.Count(0, grants.warnings());
  }

  /**
   * Binds a new policy's condition, which {@link #apply} does not check again, and gives warnings.
   */
  public static List<String> validate(AccessChange.CreatePolicy create, StatementCatalog catalog) {
    GrantEditor trial =
        new GrantEditor(StoredRules.copyIn(catalog.definitions()), catalog, new ArrayList<>());
    if (trial.create(create)) {
      trial.bindCondition(create);
    }
    return trial.warnings();
  }

  private static void remove(
      AccessChange.Remove remove, AccountEditor accounts, GrantEditor grants) {
    StoredRules rules = accounts.rules();
    AccessChange.Named named = remove.named();
    Name name = named.name();
    boolean mustExist = !remove.ifExists();
    if (named.kind() == Kind.USER && (mustExist || rules.user(name.text()).isPresent())) {
      accounts.dropUser(name, remove.cascade());
    } else if (named.kind() == Kind.ROLE && (mustExist || rules.hasRole(name))) {
      accounts.dropRole(name);
    } else if (named.kind() == Kind.POLICY && (mustExist || grants.findPolicy(named).isPresent())) {
      rules.policies().remove(grants.policy(named));
    }
  }

  /** What a user owns, if there is such a user. */
  public static List<ObjectId> ownedBy(Name user, CatalogSnapshot definitions) {
    StoredRules rules = AccessRules.in(definitions).stored();
    Optional<String> name = rules.user(user.text()).map(StoredRules.User::name);
    return rules.owners().stream()
        .filter(owner -> name.equals(Optional.of(owner.user())))
        .map(StoredRules.Owner::of)
        .flatMap(
            owned ->
                owned.isReport()
                    ? definitions
                        .spelling(ObjectKind.REPORT, owned.name())
                        .map(report -> new ObjectId(ObjectKind.REPORT, report))
                        .stream()
                    : definitions.relation(owned.name()).stream())
        .toList();
  }

  /** What {@code SHOW CREATE} gives. */
  public static String statement(AccessChange.Named named, StatementCatalog catalog) {
    StoredRules rules = catalog.rights().rules().stored();
    AccountEditor accounts = new AccountEditor(rules, catalog.definitions());
    String body =
        switch (named.kind()) {
          case USER -> {
            StoredRules.User user = accounts.user(named.name());
            yield Quoting.name(user.name())
                + " PASSWORD '***'"
                + (user.admin() ? " ADMIN" : "")
                + (user.trusted() ? " TRUSTED" : "");
          }
          case ROLE -> Quoting.name(accounts.role(named.name()));
          case POLICY -> {
            StoredRules.Policy policy = new GrantEditor(rules, catalog, List.of()).policy(named);
            String to = policy.to().stream().map(Quoting::name).collect(Collectors.joining(", "));
            yield Quoting.name(policy.name())
                + " ON "
                + policy.on().qualified().quoted()
                + (to.isEmpty()
                    ? " TO PUBLIC USING (FALSE)"
                    : " TO " + to + " USING " + policy.condition());
          }
        };
    return "CREATE " + named.kind() + " " + body;
  }
}
