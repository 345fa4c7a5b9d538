package io.cuboid.database.security;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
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
public final class GrantCascade {
  private final StoredRules rules;

  private GrantCascade(StoredRules rules) {
    this.rules = rules;
  }

  /** Takes the catalog that the statement ran on, and the rights of its user. */
  public static void after(
      Command command, Transaction transaction, CatalogSnapshot before, Rights creator) {
    boolean defines =
        command instanceof Command.Create
            || command instanceof Command.Drop
            || command instanceof Command.Alter
            || (command instanceof AccessChange change && !change.touchesOnlyRules());

    if (!defines || (!AccessRules.in(before).isStored() && !creator.isConfined())) {
      return;
    }
    CatalogSnapshot after = before.advance(transaction.preview());
    GrantCascade cascade =
        new GrantCascade(StoredRules.copyIn(command instanceof AccessChange ? after : before));

    if (command instanceof Command.Create create) {
      cascade.created(create, before, creator);
    } else if (command instanceof Command.Alter alter) {
      cascade.altered(Securable.inMain(alter.table().name().text()), alter.change());
    }
    cascade.shadowFiles(before, after);
    cascade.dropOrphanedRules(after);
    cascade.rules.saveIn(transaction);
  }

  private void created(Command.Create create, CatalogSnapshot before, Rights creator) {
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
          default -> Securable.inMain(name);
        };
    rules.owners().removeIf(owner -> owner.of().equals(object));
    if (!creator.isAdmin()) {
      rules.owners().add(new StoredRules.Owner(object, creator.user()));
    } else if (creator.isConfined() && !kind.isStored() && kind != ObjectKind.REPORT) {
      rules.owners().add(new StoredRules.Owner(object, StoredRules.Owner.GUEST));
    }
  }

  private void altered(Securable table, TableChange change) {
    if (change instanceof TableChange.Rename rename) {
      move(table, Securable.inMain(rename.to().name().text()), UnaryOperator.identity());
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
   * The old name keeps its restrictions and policies too, since a view on that name would otherwise
   * expose the next table to take it.
   */
  private void move(Securable from, Securable to, UnaryOperator<String> column) {
    rules
        .owners()
        .replaceAll(each -> each.of().equals(from) ? new StoredRules.Owner(to, each.user()) : each);
    rules
        .grants()
        .replaceAll(
            each ->
                each.on().equals(from)
                    ? new StoredRules.Grant(
                        to, each.privilege(), column.apply(each.column()), each.to())
                    : each);

    copyLimits(from, to, column);
  }

  /**
   * A view that read a file by its bare name reads a new table of that name under the same limits.
   */
  private void shadowFiles(CatalogSnapshot before, CatalogSnapshot after) {
    Stream.concat(
            rules.restrictions().stream().map(StoredRules.Restriction::on),
            rules.policies().stream().map(StoredRules.Policy::on))
        .filter(file -> file.schema().equals(SchemaNames.FILES))
        .filter(
            file ->
                before.relation(file.name()).isEmpty()
                    && after.tables().table(file.name()).isPresent())
        .distinct()
        .toList()
        .forEach(
            file -> {
              Securable table = Securable.inMain(file.name());
              if (isRead(table, before)) {
                copyLimits(file, table, UnaryOperator.identity());
              }
            });
  }

  private void copyLimits(Securable from, Securable to, UnaryOperator<String> column) {
    for (StoredRules.Restriction each :
        rules.restrictions().stream().filter(each -> each.on().equals(from)).toList()) {
      StoredRules.addOnce(
          rules.restrictions(), new StoredRules.Restriction(to, column.apply(each.column())));
    }
    for (StoredRules.Policy policy :
        rules.policies().stream().filter(each -> each.on().equals(from)).toList()) {
      rules.policies().removeIf(kept -> kept.on().equals(to) && kept.name().equals(policy.name()));
      rules
          .policies()
          .add(new StoredRules.Policy(policy.name(), to, policy.to(), policy.condition()));
    }
  }

  /**
   * Removes the rules of dropped objects, except the restrictions and policies on a name that a
   * view or a cube still reads.
   */
  private void dropOrphanedRules(CatalogSnapshot remaining) {
    Predicate<Securable> gone =
        object ->
            switch (object.schema()) {
              case SchemaNames.MAIN -> remaining.relation(object.name()).isEmpty();
              case SchemaNames.FILES -> false;
              case ObjectDefinition.Report.SCHEMA ->
                  remaining.spelling(ObjectKind.REPORT, object.name()).isEmpty();
              default -> remaining.spelling(ObjectKind.SOURCE, object.schema()).isEmpty();
            };
    rules.owners().removeIf(each -> gone.test(each.of()));
    rules.grants().removeIf(each -> gone.test(each.on()));

    Predicate<Securable> unread = gone.and(object -> !isRead(object, remaining));
    rules.restrictions().removeIf(each -> unread.test(each.on()));
    rules.policies().removeIf(each -> unread.test(each.on()));
    rules
        .requests()
        .removeIf(each -> gone.test(each.on()) && each.state().equals(StoredRules.Request.PENDING));
  }

  private static boolean isRead(Securable object, CatalogSnapshot definitions) {
    return definitions
        .dependencies()
        .readersOf(object.qualified())
        .anyMatch(reader -> reader.kind() == ObjectKind.VIEW || reader.kind() == ObjectKind.CUBE);
  }
}
