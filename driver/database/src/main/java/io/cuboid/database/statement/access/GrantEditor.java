package io.cuboid.database.statement.access;

import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.planning.ReadGuard;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.AccountEditor;
import io.cuboid.database.security.Securable;
import io.cuboid.database.security.StoredRules;
import io.cuboid.planner.access.RowPolicy;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The statements that change grants, restrictions and policies, on a copy of the rules. */
record GrantEditor(StoredRules rules, StatementCatalog catalog, List<String> warnings) {
  void change(AccessChange.Grant change) {
    Securable named = Securable.exactly(change.on(), catalog.definitions());
    Securable object =
        named.isReport() ? report(named, change) : object(change.on(), change.granted());
    for (AccessChange.Right right : change.rights()) {
      if (change.granted()
          && !object.isReport()
          && right.privilege() != Privilege.SELECT
          && !object.is(ObjectKind.TABLE, catalog.definitions())) {
        String message = object + " is no stored table, so it can only be read";
        throw change.on().name().error(SqlState.INVALID_STATEMENT, message);
      }
      if (change.granted() && !object.isReport()) {
        refuseCaseVariants(change.on(), right.columns());
      }
      List<String> columns =
          right.columns().isEmpty()
              ? List.of("")
              : columns(change.on(), right.columns(), change.granted());
      for (Name to : change.to()) {
        for (String column : columns) {
          StoredRules.Grant grant =
              new StoredRules.Grant(
                  object, right.privilege(), column, rules.grantee(to, catalog.rights().isAdmin()));
          if (change.granted()) {
            StoredRules.addOnce(rules.grants(), grant);
          } else if (!rules.grants().removeIf(held -> covers(grant, held))) {
            warnings.add("'%s' had no such grant of its own on %s".formatted(to.text(), object));
          }
        }
      }
    }
  }

  /** A source may tell names apart by case. Rights do not, so a grant of one would open both. */
  private void refuseCaseVariants(QualifiedName table, List<Name> columns) {
    ReadGuard.refuseCaseVariants(
        Securable.exactly(table, catalog.definitions()).schema(), table.name().text(), catalog);
    for (Name column : columns) {
      if (catalog.relations().columns(table).stream().map(Column::name).filter(column::is).count()
          > 1) {
        throw column.error(
            SqlState.AMBIGUOUS_NAME,
            "Several columns differ from '%s' only by case, and would share this grant; grant a view of one"
                .formatted(column.text()));
      }
    }
  }

  private Securable report(Securable report, AccessChange.Grant change) {
    Name name = change.on().name();
    List<String> known = catalog.definitions().names(ObjectKind.REPORT);
    if (Names.find(name.text(), known).isEmpty()) {
      throw AccountEditor.unknown("report", name, known);
    }
    if (!change.rights().stream()
        .allMatch(
            right ->
                right.columns().isEmpty()
                    && List.of(Privilege.SELECT, Privilege.UPDATE).contains(right.privilege()))) {
      throw name.error(
          SqlState.INVALID_STATEMENT, "A report takes SELECT, to view it, and UPDATE, to edit it");
    }
    return report;
  }

  /** Revoking a privilege on a table also revokes it on the columns. */
  private static boolean covers(StoredRules.Grant revoked, StoredRules.Grant held) {
    return held.equals(
        new StoredRules.Grant(
            revoked.on(),
            revoked.privilege(),
            revoked.column().isEmpty() ? held.column() : revoked.column(),
            revoked.to()));
  }

  void change(AccessChange.Restrict change) {
    Securable object = object(change.on(), change.restricted());
    for (String column : columns(change.on(), change.columns(), change.restricted())) {
      StoredRules.Restriction restriction = new StoredRules.Restriction(object, column);
      if (change.restricted()) {
        StoredRules.addOnce(rules.restrictions(), restriction);
      } else if (!rules.restrictions().remove(restriction)) {
        warnings.add("'%s' was not restricted in %s".formatted(column, object));
      }
    }
  }

  /** Returns false if a policy of that name is kept. */
  boolean create(AccessChange.CreatePolicy create) {
    Name name = create.name();
    Securable object = object(create.on(), true);
    if (object.is(ObjectKind.VIEW, catalog.definitions())) {
      throw name.error(
          SqlState.INVALID_STATEMENT,
          "A policy stands on a table or a cube, and then holds in every view of it; "
              + object
              + " is a view");
    }
    Predicate<StoredRules.Policy> same =
        policy -> policy.on().equals(object) && policy.name().equals(rules.key(name.text()));
    if (rules.policies().stream().anyMatch(same)
        && create.ifPresent() != Command.IfPresent.REPLACE) {
      if (create.ifPresent() == Command.IfPresent.KEEP) {
        return false;
      }
      throw name.error(
          SqlState.ALREADY_EXISTS,
          "The policy '%s' on %s already exists; write OR REPLACE or IF NOT EXISTS"
              .formatted(name.text(), object));
    }
    rules.policies().removeIf(same);
    List<String> to = create.to().stream().map(rules::grantee).distinct().toList();
    rules
        .policies()
        .add(new StoredRules.Policy(rules.key(name.text()), object, to, create.condition()));
    return true;
  }

  void bindCondition(AccessChange.CreatePolicy create) {
    Securable object = Securable.exactly(create.on(), catalog.definitions());
    Table table =
        catalog.relations().table(object.schema(), create.on().name().text()).orElseThrow();
    Expr condition = catalog.planner().bindPolicy(RowPolicy.parse(create.condition()), table);
    if (table instanceof Cube cube) {
      cube.facts().stream()
          .filter(fact -> !fact.has(condition.references()))
          .forEach(
              fact ->
                  warnings.add(
                      "The fact '%s' lacks a dimension of the policy, which is NULL there and may hide all its rows"
                          .formatted(fact.name())));
    }
  }

  Optional<StoredRules.Policy> findPolicy(AccessChange.Named named) {
    Optional<Securable> on = named.on().map(name -> object(name, false));
    List<StoredRules.Policy> found =
        rules.policies().stream()
            .filter(
                policy ->
                    policy.name().equals(rules.key(named.name().text()))
                        && on.map(policy.on()::equals).orElse(true))
            .toList();
    if (found.size() > 1) {
      throw named
          .name()
          .error(
              SqlState.AMBIGUOUS_NAME,
              "Several policies have this name; add ON and one of "
                  + found.stream().map(StoredRules.Policy::on).toList());
    }
    return found.stream().findFirst();
  }

  StoredRules.Policy policy(AccessChange.Named named) {
    return findPolicy(named)
        .orElseThrow(
            () ->
                AccountEditor.unknown(
                    "policy",
                    named.name(),
                    rules.policies().stream().map(StoredRules.Policy::name).toList()));
  }

  /** A rule can be taken away from a table that is gone, or whose source is down. */
  private Securable object(QualifiedName name, boolean mustExist) {
    Securable object = Securable.exactly(name, catalog.definitions());
    if (object.is(ObjectKind.ROLLUP, catalog.definitions())
        || SchemaNames.isSystem(object.schema())) {
      throw name.name()
          .error(
              SqlState.INVALID_STATEMENT,
              object
                  + " has no rules of its own: a rollup obeys those of its cube or table, and a listing shows each user what is theirs");
    }
    if (mustExist) {
      catalog.relations().columns(name);
    }
    return object;
  }

  private List<String> columns(QualifiedName table, List<Name> named, boolean mustExist) {
    Securable object = Securable.exactly(table, catalog.definitions());
    if (mustExist) {
      List<String> known = catalog.relations().columns(table).stream().map(Column::name).toList();
      for (Name column : named) {
        if (column.text().isEmpty() || Names.find(column.text(), known).isEmpty()) {
          throw column.error(
              SqlState.UNKNOWN_COLUMN,
              "%s has no column '%s'%s"
                  .formatted(object, column.text(), Names.suggestion(column.text(), known)));
        }
      }
    }
    return named.stream().map(column -> rules.key(object, column.text())).toList();
  }
}
