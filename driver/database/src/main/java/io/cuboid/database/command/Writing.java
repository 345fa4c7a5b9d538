package io.cuboid.database.command;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.Result;
import io.cuboid.database.access.Administration;
import io.cuboid.database.change.Alteration;
import io.cuboid.database.change.Deletion;
import io.cuboid.database.change.Insertion;
import io.cuboid.database.change.Merging;
import io.cuboid.database.change.Update;
import io.cuboid.database.rollup.Refresh;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;

/** A statement that changes the database, bound to the schemas of one moment. */
public interface Writing {
  default List<Type> parameters() {
    return List.of();
  }

  /** Makes the change in a transaction that starts from those schemas. The caller commits. */
  Result.Count apply(Transaction transaction, List<Expr.Literal> arguments);

  /** Makes the change once for each list of arguments. No run sees the changes of another. */
  default List<Result.Count> applyAll(Transaction transaction, List<List<Expr.Literal>> runs) {
    return runs.stream().map(arguments -> apply(transaction, arguments)).toList();
  }

  static Writing of(Command.Write command, Context context) {
    if (command instanceof AccessChange.Remove remove && remove.cascade()) {
      return new UserRemoval(remove, context.schemas());
    }
    if (command instanceof AccessChange change) {
      return new Administration(change, context.schemas());
    }
    if (command instanceof Command.Insert insert) {
      return new Insertion(insert, context);
    }
    if (command instanceof Command.Delete delete) {
      return new Deletion(delete, context);
    }
    if (command instanceof Command.Update update) {
      return new Update(update, context);
    }
    if (command instanceof Command.Alter alter) {
      return new Alteration(alter, context);
    }
    if (command instanceof Command.SetOptions set) {
      FileOptions file = new FileOptions(set.table(), context.schemas());
      return (transaction, arguments) -> file.set(set.options(), transaction);
    }
    if (command instanceof Command.ResetOptions reset) {
      FileOptions file = new FileOptions(reset.table(), context.schemas());
      return (transaction, arguments) -> file.reset(reset.options(), transaction);
    }
    if (command instanceof Command.Optimize optimize) {
      return new Merging(optimize, context);
    }
    if (command instanceof Command.RefreshRollup refresh) {
      return new Refresh(refresh, context);
    }
    if (command instanceof Command.Create create) {
      return new Creation(create, context);
    }
    if (command instanceof Command.Drop drop) {
      return new Removal(drop, context.schemas());
    }
    return new DatabaseSetting((Command.SetDatabase) command);
  }
}
