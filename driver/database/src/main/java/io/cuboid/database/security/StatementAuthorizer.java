package io.cuboid.database.security;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.planning.ReadGuard;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.ReplaceClause;
import io.cuboid.planner.statement.TableChange;
import io.cuboid.planner.statement.TableNames;
import io.cuboid.spi.error.SqlState;
import java.util.stream.Stream;

/**
 * Which statements a user who is no admin may run. What they read is the {@link ReadGuard}'s
 * matter, and a statement that is not named here is refused.
 */
public final class StatementAuthorizer {
  private final StatementCatalog catalog;
  private final Rights rights;
  private final CatalogSnapshot definitions;

  public StatementAuthorizer(StatementCatalog catalog) {
    this.catalog = catalog;
    rights = catalog.security().rights();
    definitions = catalog.definitions();
  }

  public void require(Command command) {
    if (rights.isConfined()) {
      new GuestSandbox(rights, catalog.sources()).require(command);
    }
    if (rights.isAdmin()
        || isForAll(command)
        || new ReportRights(rights, definitions).admit(command)) {
      return;
    }
    if (command instanceof Command.RowChange change) {
      rows(change);
    } else if (command instanceof Command.Create create && isPersonal(create.definition().kind())) {
      name(create.name());
      if (create.ifPresent() == Command.IfPresent.REPLACE && exists(create.name())) {
        control(create.name(), "replace");
      }
    } else if (command instanceof Command.Drop drop && isPersonal(drop.kind())) {
      drop(drop);
    } else if (command instanceof Command.Alter alter) {
      control(alter.table(), "alter");
      if (alter.change() instanceof TableChange.Rename rename) {
        name(rename.to());
      }
    } else if (command instanceof Command.Optimize optimize) {
      control(optimize.table(), "optimize");
    } else if (command instanceof Command.Check check) {
      control(check.table(), "check");
    } else if (command instanceof Command.ShowCreate show && isPersonal(show.kind())) {
      control(show.name(), "see the definition of");
    } else if (command instanceof Command.SetSessionValue) {
      requireTrusted();
    } else if (!(command instanceof AccessChange.SetPassword set
        && rights.rules().key(set.user().text()).equals(rights.user()))) {
      rights.requireAdmin("run this statement");
    }
  }

  private void requireTrusted() {
    if (!rights.isTrusted()) {
      throw SqlState.DENIED.error("Only a login that was created TRUSTED may set session values");
    }
  }

  private static boolean isForAll(Command command) {
    return command instanceof Command.Planned
        || command instanceof Command.Explain
        || command instanceof Command.Verify
        || command instanceof Command.DescribeTable
        || command instanceof Command.DescribeQuery
        || command instanceof Command.ShowSchemas
        || command instanceof Command.ShowTables
        || command instanceof Command.SetSetting
        || command instanceof Command.Reset
        || command instanceof Command.SetVariable;
  }

  private static boolean isPersonal(ObjectKind kind) {
    return kind == ObjectKind.TABLE || kind == ObjectKind.VIEW || kind == ObjectKind.CUBE;
  }

  private void rows(Command.RowChange change) {
    QualifiedName table = change.table();
    Securable object = inMain(table);
    if (change instanceof Command.Delete) {
      privilege(Privilege.DELETE, table, "delete from");
    } else if (change instanceof Command.Update) {
      privilege(Privilege.UPDATE, table, "update");
      if (!rights.opens(object) || !rights.seesAllColumns(object, definitions)) {
        throw SqlState.DENIED.error("UPDATE needs SELECT on every column of " + object);
      }
    } else {
      privilege(Privilege.INSERT, table, "insert into");
      if (!(((Command.Insert) change).replacing() instanceof ReplaceClause.Nothing)) {
        privilege(Privilege.DELETE, table, "replace rows of");
        if (!rights.seesAllColumns(object, definitions) || !seesAllRows(object)) {
          throw SqlState.DENIED.error(
              "REPLACE needs every column and row of %s, or it could double hidden rows; a policy USING (TRUE) gives the rows"
                  .formatted(object));
        }
      }
    }
  }

  private boolean seesAllRows(Securable object) {
    return rights
        .policies(object)
        .map(
            own ->
                own.stream()
                    .anyMatch(policy -> policy.condition().matches("(?i)\\(\\s*true\\s*\\)")))
        .orElse(true);
  }

  private void privilege(Privilege privilege, QualifiedName table, String action) {
    if (!rights.may(privilege, inMain(table))) {
      throw ReadGuard.unknownOrDenied(table, rights, action);
    }
  }

  private void drop(Command.Drop drop) {
    if (drop.ifExists() && !exists(drop.name())) {
      return;
    }
    control(drop.name(), "drop");
    DependencyGraph.ObjectId node = definitions.relation(drop.name().name().text()).orElseThrow();
    if (!new DependencyGraph(definitions)
        .dependentsOf(node).stream()
            .map(DependencyGraph.ObjectId::name)
            .allMatch(rights::controls)) {
      throw SqlState.DENIED.error("Others' objects use " + node + ", so only an admin may drop it");
    }
  }

  private void control(QualifiedName name, String action) {
    if (!rights.controls(inMain(name))) {
      throw ReadGuard.unknownOrDenied(name, rights, action);
    }
  }

  /**
   * A new object must not take the place of a file, or of a table that someone else's text reads.
   */
  private void name(QualifiedName name) {
    if (exists(name)) {
      return;
    }
    Stream<QualifiedName> inPolicies =
        rights.rules().policies().stream()
            .flatMap(policy -> TableNames.inCondition(policy.condition()).stream());
    Stream<QualifiedName> inDefinitions =
        Stream.of(ObjectKind.VIEW, ObjectKind.CUBE, ObjectKind.ROLLUP)
            .flatMap(
                kind ->
                    definitions.names(kind).stream()
                        .filter(each -> !rights.controls(each))
                        .flatMap(
                            each ->
                                definitions.blueprint(kind, each).orElseThrow().reads().stream()));
    Stream<QualifiedName> files =
        catalog.asAdmin().relations(StatementCatalog.FILES).stream()
            .map(file -> QualifiedName.of(StatementCatalog.MAIN, file.name()));
    if (Stream.of(inPolicies, inDefinitions, files)
        .flatMap(each -> each)
        .map(StatementAuthorizer::inMain)
        .anyMatch(inMain(name)::equals)) {
      throw SqlState.DENIED.error("The name '" + name + "' is in use; choose another");
    }
  }

  private boolean exists(QualifiedName name) {
    return definitions.relation(name.name().text()).isPresent();
  }

  private static Securable inMain(QualifiedName name) {
    return Securable.of(
        name.schema().map(Name::text).orElse(StatementCatalog.MAIN), name.name().text());
  }
}
