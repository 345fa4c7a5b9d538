package io.cuboid.database.security;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.catalog.SourcePool;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.ReplaceClause;
import io.cuboid.planner.statement.TableChange;
import io.cuboid.spi.error.SqlState;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Decides which statements a user who is no admin may run, and refuses any that is not named here.
 * What a statement reads is checked while it is planned.
 *
 * @param fileNames the tables of the schema {@code files}
 */
public record StatementAuthorizer(
    Rights rights,
    CatalogSnapshot definitions,
    SourcePool sources,
    Supplier<List<String>> fileNames) {

  public void require(Command command) {
    if (rights.isConfined()) {
      new GuestSandbox(rights, sources).require(command);
    }
    if (rights.isAdmin()
        || isForAll(command)
        || new ReportRights(rights, definitions).admit(command)) {
      return;
    }
    if (command instanceof Command.RowChange change) {
      checkRowChange(change);
    } else if (command instanceof Command.Create create && mayBeOwned(create.definition().kind())) {
      requireFreeName(create.name());
      if (create.ifPresent() == Command.IfPresent.REPLACE && exists(create.name())) {
        requireControl(create.name(), "replace");
      }
    } else if (command instanceof Command.Drop drop && mayBeOwned(drop.kind())) {
      checkDrop(drop);
    } else if (command instanceof Command.Alter alter) {
      requireControl(alter.table(), "alter");
      if (alter.change() instanceof TableChange.Rename rename) {
        requireFreeName(rename.to());
      }
    } else if (command instanceof Command.Optimize optimize) {
      requireControl(optimize.table(), "optimize");
    } else if (command instanceof Command.Check check) {
      requireControl(check.table(), "check");
    } else if (command instanceof Command.ShowCreate show && mayBeOwned(show.kind())) {
      requireControl(show.name(), "see the definition of");
    } else if (command instanceof Command.SetSessionValue) {
      requireTrusted();
    } else if (!(command instanceof AccessChange.SetPassword set
        && rights.rules().stored().key(set.user().text()).equals(rights.user()))) {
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

  private static boolean mayBeOwned(ObjectKind kind) {
    return kind == ObjectKind.TABLE || kind == ObjectKind.VIEW || kind == ObjectKind.CUBE;
  }

  private void checkRowChange(Command.RowChange change) {
    QualifiedName table = change.table();
    Securable object = inMain(table);
    if (change instanceof Command.Delete) {
      requirePrivilege(Privilege.DELETE, table, "delete from");
    } else if (change instanceof Command.Update) {
      requirePrivilege(Privilege.UPDATE, table, "update");
      if (!rights.maySelectAll(object) || !rights.seesAllColumns(object, definitions)) {
        throw SqlState.DENIED.error("UPDATE needs SELECT on every column of " + object);
      }
    } else {
      requirePrivilege(Privilege.INSERT, table, "insert into");
      if (!(((Command.Insert) change).replacing() instanceof ReplaceClause.Nothing)) {
        requirePrivilege(Privilege.DELETE, table, "replace rows of");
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

  private void requirePrivilege(Privilege privilege, QualifiedName table, String action) {
    if (!rights.may(privilege, inMain(table))) {
      throw rights.unknownOrDenied(table, action);
    }
  }

  private void checkDrop(Command.Drop drop) {
    if (drop.ifExists() && !exists(drop.name())) {
      return;
    }
    requireControl(drop.name(), "drop");
    ObjectId node = definitions.relation(drop.name().name().text()).orElseThrow();
    if (!definitions.dependencies().dependentsOf(node).stream().allMatch(this::controls)) {
      throw SqlState.DENIED.error("Others' objects use " + node + ", so only an admin may drop it");
    }
  }

  private void requireControl(QualifiedName name, String action) {
    if (!rights.controls(inMain(name))) {
      throw rights.unknownOrDenied(name, action);
    }
  }

  /**
   * A new object must not take the place of a file, or of a table that someone else's text reads.
   */
  private void requireFreeName(QualifiedName name) {
    if (exists(name)) {
      return;
    }
    AccessRules rules = rights.rules();
    Stream<QualifiedName> inPolicies =
        rules.stored().policies().stream()
            .flatMap(policy -> rules.condition(policy).tables().stream());
    Stream<QualifiedName> files =
        fileNames.get().stream().map(file -> QualifiedName.of(SchemaNames.MAIN, file));
    if (Stream.concat(inPolicies, files)
            .map(StatementAuthorizer::inMain)
            .anyMatch(inMain(name)::equals)
        || definitions
            .dependencies()
            .readersOf(name)
            .anyMatch(reader -> reader.kind() != ObjectKind.WIDE_TABLE && !controls(reader))) {
      throw SqlState.DENIED.error("The name '" + name + "' is in use; choose another");
    }
  }

  private boolean controls(ObjectId object) {
    return rights.controls(Securable.inMain(object.name()));
  }

  private boolean exists(QualifiedName name) {
    return definitions.relation(name.name().text()).isPresent();
  }

  private static Securable inMain(QualifiedName name) {
    return Securable.of(name.schema().map(Name::text).orElse(SchemaNames.MAIN), name.name().text());
  }
}
