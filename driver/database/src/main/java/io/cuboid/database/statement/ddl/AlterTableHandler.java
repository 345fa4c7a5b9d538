package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.TableChange;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code ALTER TABLE}, which rewrites no rows. */
public record AlterTableHandler(Command.Alter command, StatementContext context)
    implements WriteHandler {
  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    String table =
        new ObjectReference(ObjectKind.TABLE, command.table(), context.catalog()).require();
    Transaction transaction = context.transaction();
    if (command.change() instanceof TableChange.AddColumn add) {
      if (!add.ifNotExists() || !hasColumn(table, add.column().name())) {
        transaction.addColumn(table, add.column());
      }
    } else if (command.change() instanceof TableChange.DropColumn drop) {
      if (!drop.ifExists() || hasColumn(table, drop.column().text())) {
        transaction.dropColumn(table, drop.column().text());
      }
    } else if (command.change() instanceof TableChange.RenameColumn rename) {
      transaction.renameColumn(table, rename.column().text(), rename.to().text());
    } else if (command.change() instanceof TableChange.Rename rename) {
      transaction.renameTable(table, newName(table, rename));
    }
    DependencyValidator validator =
        new DependencyValidator(context.catalog(), new ObjectId(ObjectKind.TABLE, table));
    Map<ObjectId, CuboidException> broken = validator.brokenIn(transaction);
    if (command.change() instanceof TableChange.DropColumn drop && !broken.isEmpty()) {
      List<ObjectId> users = new ArrayList<>(broken.keySet());
      users.removeAll(validator.brokenIn(context.definitions()).keySet());
      if (!users.isEmpty()) {
        Name column = drop.column();
        throw column.error(
            SqlState.IN_USE,
            "Cannot drop the column '%s': it is used by %s"
                .formatted(column.text(), ObjectId.list(users)));
      }
    }
    return new Result.Count(0, DependencyValidator.warnings(broken));
  }

  private boolean hasColumn(String table, String name) {
    return context.definitions().tables().table(table).orElseThrow().columns().stream()
        .anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  private String newName(String table, TableChange.Rename rename) {
    ObjectReference target = new ObjectReference(ObjectKind.TABLE, rename.to(), context.catalog());
    if (target.name().isBlank()) {
      throw target.error(SqlState.SYNTAX_ERROR, "A name cannot be empty");
    }
    Optional<ObjectKind> existing = target.existingKind();
    if (!target.name().equalsIgnoreCase(table) && existing.isPresent()) {
      throw target.error(
          SqlState.ALREADY_EXISTS,
          "The %s '%s' already exists".formatted(existing.get().noun(), target.name()));
    }
    return target.name();
  }
}
