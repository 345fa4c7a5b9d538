package io.cuboid.database.execution;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.maintenance.Compaction;
import io.cuboid.database.maintenance.RollupRefresh;
import io.cuboid.database.statement.access.AccessHandler;
import io.cuboid.database.statement.ddl.AlterTableHandler;
import io.cuboid.database.statement.ddl.CreateHandler;
import io.cuboid.database.statement.ddl.DropHandler;
import io.cuboid.database.statement.ddl.DropUserCascadeHandler;
import io.cuboid.database.statement.ddl.FileOptionsHandler;
import io.cuboid.database.statement.ddl.SetDatabaseHandler;
import io.cuboid.database.statement.dml.DeleteHandler;
import io.cuboid.database.statement.dml.InsertHandler;
import io.cuboid.database.statement.dml.UpdateHandler;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;

/** A statement that changes the database, bound to the schemas of one moment. */
public interface WriteHandler {
  default List<Type> parameters() {
    return List.of();
  }

  /** Makes the change in a transaction that starts from those schemas. The caller commits. */
  Result.Count apply(Transaction transaction, List<Expr.Literal> arguments);

  /** Makes the change once for each list of arguments. No run sees the changes of another. */
  default List<Result.Count> applyAll(Transaction transaction, List<List<Expr.Literal>> runs) {
    return runs.stream().map(arguments -> apply(transaction, arguments)).toList();
  }

  static WriteHandler of(Command.Write command, StatementContext context) {
    if (command instanceof AccessChange.Remove remove && remove.cascade()) {
      return new DropUserCascadeHandler(remove, context.catalog());
    }
    if (command instanceof AccessChange change) {
      return new AccessHandler(change, context.catalog());
    }
    if (command instanceof Command.Insert insert) {
      return new InsertHandler(insert, context);
    }
    if (command instanceof Command.Delete delete) {
      return new DeleteHandler(delete, context);
    }
    if (command instanceof Command.Update update) {
      return new UpdateHandler(update, context);
    }
    if (command instanceof Command.Alter alter) {
      return new AlterTableHandler(alter, context);
    }
    if (command instanceof Command.SetOptions set) {
      FileOptionsHandler file = new FileOptionsHandler(set.table(), context.catalog());
      return (transaction, arguments) -> file.set(set.options(), transaction);
    }
    if (command instanceof Command.ResetOptions reset) {
      FileOptionsHandler file = new FileOptionsHandler(reset.table(), context.catalog());
      return (transaction, arguments) -> file.reset(reset.options(), transaction);
    }
    if (command instanceof Command.Optimize optimize) {
      return new Compaction(optimize, context);
    }
    if (command instanceof Command.RefreshRollup refresh) {
      return new RollupRefresh(refresh, context);
    }
    if (command instanceof Command.Create create) {
      return new CreateHandler(create, context);
    }
    if (command instanceof Command.Drop drop) {
      return new DropHandler(drop, context.catalog());
    }
    return new SetDatabaseHandler((Command.SetDatabase) command);
  }
}
