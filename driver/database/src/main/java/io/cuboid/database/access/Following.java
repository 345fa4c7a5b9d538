package io.cuboid.database.access;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.Definitions;
import io.cuboid.database.catalog.Dependencies;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.TableChange;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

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
    following.shadowFiles(before, after);
    following.forgetAllBut(after);
    following.rules.saveIn(transaction);
  }

  private void created(Command.Create create, Definitions before, Rights creator) {
    ObjectKind kind = create.definition().kind();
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

  /**
   * The old name keeps its restrictions and policies, since a view would otherwise show all of
   * whatever takes that name next.
   */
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

    copyLimits(from, to, column);
  }

  /**
   * A view that read a file by its bare name reads a new table of that name under the same limits.
   */
  private void shadowFiles(Definitions before, Definitions after) {
    Stream.concat(
            rules.restrictions().stream().map(Rules.Restriction::on),
            rules.policies().stream().map(Rules.Policy::on))
        .filter(file -> file.schema().equals(Schemas.FILES))
        .filter(
            file ->
                before.relation(file.name()).isEmpty()
                    && after.tables().table(file.name()).isPresent())
        .distinct()
        .toList()
        .forEach(
            file -> {
              Securable table = Securable.of(Schemas.MAIN, file.name());
              if (new Dependencies(before).isRead(table.qualified())) {
                copyLimits(file, table, UnaryOperator.identity());
              }
            });
  }

  private void copyLimits(Securable from, Securable to, UnaryOperator<String> column) {
    for (String restricted : rules.restrictedIn(from)) {
      Rules.addOnce(rules.restrictions(), new Rules.Restriction(to, column.apply(restricted)));
    }
    for (Rules.Policy policy : rules.policiesOn(from)) {
      rules.policies().removeIf(kept -> kept.on().equals(to) && kept.name().equals(policy.name()));
      rules.policies().add(new Rules.Policy(policy.name(), to, policy.to(), policy.condition()));
    }
  }

  /**
   * A later object of the same name starts with no rules, but for the restrictions and policies of
   * a name that a definition still reads.
   */
  private void forgetAllBut(Definitions remaining) {
    Predicate<Securable> gone =
        object ->
            switch (object.schema()) {
              case Schemas.MAIN -> remaining.relation(object.name()).isEmpty();
              case Schemas.FILES -> false;
              case ObjectDefinition.Report.SCHEMA ->
                  remaining.spelling(ObjectKind.REPORT, object.name()).isEmpty();
              default -> remaining.spelling(ObjectKind.SOURCE, object.schema()).isEmpty();
            };
    rules.owners().removeIf(each -> gone.test(each.of()));
    rules.grants().removeIf(each -> gone.test(each.on()));
    Dependencies dependencies = new Dependencies(remaining);
    Predicate<Securable> unread = gone.and(object -> !dependencies.isRead(object.qualified()));
    rules.restrictions().removeIf(each -> unread.test(each.on()));
    rules.policies().removeIf(each -> unread.test(each.on()));
    rules
        .requests()
        .removeIf(each -> gone.test(each.on()) && each.state().equals(Rules.Request.PENDING));
  }
}
