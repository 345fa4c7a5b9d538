package io.cuboid.database.access;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.Definitions;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Blueprint;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.TableChange;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Keeps the rules with their objects as those are made, renamed and dropped, in the same commit.
 */
public final class Following {
  private final Rules rules;

  private Following(Rules rules) {
    this.rules = rules;
  }

  /** Takes the schemas that the statement ran in. */
  public static void after(Command.Write command, Transaction transaction, Schemas schemas) {
    Definitions before = schemas.definitions();
    boolean defines =
        command instanceof Command.Create
            || command instanceof Command.Drop
            || command instanceof Command.Alter
            || (command instanceof AccessChange change && !change.touchesOnlyRules());
    Rights creator = schemas.asker().rights();
    if (!defines || (Rules.textIn(before).isEmpty() && !creator.isConfined())) {
      return;
    }
    Definitions after = new Definitions(transaction.preview());
    Following following =
        new Following(Rules.copyIn(command instanceof AccessChange ? after : before));

    if (command instanceof Command.Create create) {
      following.created(create, before, creator);
    } else if (command instanceof Command.Alter alter) {
      following.altered(Securable.of(Schemas.MAIN, alter.table().name().text()), alter.change());
    }
    following.forgetAllBut(after);
    following.rules.saveIn(transaction);
  }

  private void created(Command.Create create, Definitions before, Rights creator) {
    ObjectKind kind = create.blueprint().kind();
    String name = create.name().name().text();
    // A report reads with its viewer's rights, so an edit need not take it from its owner.
    if (before.spelling(kind, name).isPresent()
        && (create.ifPresent() == Command.IfPresent.KEEP || kind == ObjectKind.REPORT)) {
      return;
    }
    Securable object =
        switch (kind) {
          case REPORT -> Securable.report(name);
          case SOURCE -> Securable.source(name);
          default -> Securable.of(Schemas.MAIN, name);
        };
    rules.owners().removeIf(owner -> owner.of().equals(object));
    if (!creator.isAdmin()) {
      rules.owners().add(new Rules.Owner(object, creator.user()));
    } else if (creator.isConfined() && !kind.isStored() && kind != ObjectKind.REPORT) {
      rules.owners().add(new Rules.Owner(object, Rules.Owner.GUEST));
    }
  }

  private void altered(Securable table, TableChange change) {
    if (change instanceof TableChange.Rename rename) {
      move(table, Securable.of(Schemas.MAIN, rename.to().name().text()), UnaryOperator.identity());
    } else if (change instanceof TableChange.RenameColumn rename) {
      move(table, table, column -> rename.column().is(column) ? rename.to().key() : column);
    } else if (change instanceof TableChange.DropColumn drop) {
      // Its restriction stays, for a column of that name that is added again.
      rules
          .grants()
          .removeIf(grant -> grant.on().equals(table) && drop.column().is(grant.column()));
    }
  }

  private void move(Securable from, Securable to, UnaryOperator<String> column) {
    rules
        .owners()
        .replaceAll(each -> each.of().equals(from) ? new Rules.Owner(to, each.user()) : each);
    rules
        .grants()
        .replaceAll(
            each ->
                each.on().equals(from)
                    ? new Rules.Grant(to, each.privilege(), column.apply(each.column()), each.to())
                    : each);

    List<Rules.Restriction> moved =
        rules.restrictions().stream()
            .map(
                each ->
                    each.on().equals(from)
                        ? new Rules.Restriction(to, column.apply(each.column()))
                        : each)
            .distinct()
            .toList();
    rules.restrictions().clear();
    rules.restrictions().addAll(moved);
    rules
        .policies()
        .replaceAll(
            each ->
                each.on().equals(from)
                    ? new Rules.Policy(each.name(), to, each.to(), each.condition())
                    : each);
  }

  /** A later object of the same name starts with no rules. */
  private void forgetAllBut(Definitions remaining) {
    Predicate<Securable> gone =
        object ->
            switch (object.schema()) {
              case Schemas.MAIN -> remaining.relation(object.name()).isEmpty();
              case Schemas.FILES -> false;
              case Blueprint.Report.SCHEMA ->
                  remaining.spelling(ObjectKind.REPORT, object.name()).isEmpty();
              default -> remaining.spelling(ObjectKind.SOURCE, object.schema()).isEmpty();
            };
    rules.owners().removeIf(each -> gone.test(each.of()));
    rules.grants().removeIf(each -> gone.test(each.on()));
    rules.restrictions().removeIf(each -> gone.test(each.on()));
    rules.policies().removeIf(each -> gone.test(each.on()));
    rules
        .format1Names()
        .removeIf(path -> path.size() > 1 && gone.test(new Securable(path.get(0), path.get(1))));
    rules
        .requests()
        .removeIf(each -> gone.test(each.on()) && each.state().equals(Rules.Request.PENDING));
  }
}
