package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.statement.dml.DmlTarget;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.TableChange;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code ALTER TABLE}, which rewrites no rows. */
public record AlterTableHandler(Command.Alter command, StatementContext context)
    implements WriteHandler {
  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    DmlTarget target = DmlTarget.named(command.table(), context);
    if (command.change() instanceof TableChange.AddColumn add) {
      if (!add.ifNotExists() || Names.find(add.column().name(), target.names()).isEmpty()) {
        transaction.addColumn(target.name(), add.column());
      }
    } else if (command.change() instanceof TableChange.DropColumn drop) {
      if (!drop.ifExists() || Names.find(drop.column().text(), target.names()).isPresent()) {
        transaction.dropColumn(target.name(), drop.column().text());
      }
    } else if (command.change() instanceof TableChange.RenameColumn rename) {
      transaction.renameColumn(target.name(), rename.column().text(), rename.to().text());
    } else if (command.change() instanceof TableChange.Rename rename) {
      ObjectReference renamed =
          new ObjectReference(ObjectKind.TABLE, rename.to(), context.catalog());
      if (renamed.name().isBlank()) {
        throw renamed.error(SqlState.SYNTAX_ERROR, "A name cannot be empty");
      }
      if (!renamed.name().equalsIgnoreCase(target.name()) && renamed.holder().isPresent()) {
        throw renamed.error(
            SqlState.ALREADY_EXISTS,
            "The %s '%s' already exists".formatted(renamed.holder().get().noun(), renamed.name()));
      }
      transaction.renameTable(target.name(), renamed.name());
    }
    DependencyValidator breakage =
        new DependencyValidator(
            context.catalog(), new DependencyGraph.ObjectId(ObjectKind.TABLE, target.name()));
    Map<DependencyGraph.ObjectId, CuboidException> broken = breakage.in(transaction);
    if (command.change() instanceof TableChange.DropColumn drop && !broken.isEmpty()) {
      Set<DependencyGraph.ObjectId> already = breakage.in(context.catalog()).keySet();
      refuse(
          drop.column(), broken.keySet().stream().filter(user -> !already.contains(user)).toList());
    }
    return new Result.Count(0, DependencyValidator.warnings(broken));
  }

  private static void refuse(Name column, List<DependencyGraph.ObjectId> users) {
    if (!users.isEmpty()) {
      throw column.error(
          SqlState.IN_USE,
          "Cannot drop the column '%s': it is used by %s"
              .formatted(
                  column.text(),
                  users.stream()
                      .map(DependencyGraph.ObjectId::toString)
                      .collect(Collectors.joining(", "))));
    }
  }
}
