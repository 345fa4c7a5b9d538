package io.cuboid.database.statement;

import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.statement.access.AccessHandler;
import io.cuboid.database.statement.ddl.AlterTableHandler;
import io.cuboid.database.statement.ddl.CreateHandler;
import io.cuboid.database.statement.ddl.DropHandler;
import io.cuboid.database.statement.ddl.FileOptionsHandler;
import io.cuboid.database.statement.ddl.SetDatabaseHandler;
import io.cuboid.database.statement.dml.DeleteHandler;
import io.cuboid.database.statement.dml.InsertHandler;
import io.cuboid.database.statement.dml.UpdateHandler;
import io.cuboid.database.statement.procedure.Procedures;
import io.cuboid.database.statement.query.CopyHandler;
import io.cuboid.database.statement.query.ExplainHandler;
import io.cuboid.database.statement.query.SelectHandler;
import io.cuboid.database.statement.query.ShowStatements;
import io.cuboid.database.statement.query.VerifyHandler;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.WideCommand;

/**
 * Picks the handler of each statement. A new statement needs a line here, and one in {@link
 * io.cuboid.database.security.StatementAuthorizer} if others than admins may run it.
 */
public final class Handlers {
  private Handlers() {}

  /** For a statement that returns rows. */
  public static QueryHandler query(ParsedStatement statement, StatementContext context) {
    Command command = statement.command();
    if (command instanceof Command.Call call && Procedures.effectOf(call).isPresent()) {
      return Procedures.handler(call, context);
    } else if (command instanceof Command.Planned query) {
      return new SelectHandler(query, statement, context);
    } else if (command instanceof Command.Explain explain) {
      return new ExplainHandler(
          new SelectHandler(explain.subject(), statement, context), explain.analyze(), context);
    } else if (command instanceof Command.Verify verify) {
      return new VerifyHandler(new SelectHandler(verify.subject(), statement, context), context);
    }
    return ShowStatements.handler(command, context);
  }

  /** For any other statement, except those that change only the session. */
  public static WriteHandler write(ParsedStatement statement, StatementContext context) {
    Command command = statement.command();
    MaintenanceStatements maintenance = new MaintenanceStatements(context);
    if (command instanceof Command.Insert insert) {
      return new InsertHandler(insert, statement, context);
    } else if (command instanceof Command.Delete delete) {
      return new DeleteHandler(delete, statement, context);
    } else if (command instanceof Command.Update update) {
      return new UpdateHandler(update, statement, context);
    } else if (command instanceof Command.Copy copy) {
      return new CopyHandler(copy, statement.query(context.planner(), copy.rows()), context);
    } else if (command instanceof Command.Create create) {
      return new CreateHandler(create, statement, context);
    } else if (command instanceof Command.Alter alter) {
      return new AlterTableHandler(alter, context);
    } else if (command instanceof Command.Drop drop) {
      return arguments -> new DropHandler(context).drop(drop);
    } else if (command instanceof AccessChange.Remove remove && remove.cascade()) {
      return arguments -> new DropHandler(context).dropUserWithObjects(remove);
    } else if (command instanceof AccessChange change) {
      return new AccessHandler(change, context);
    } else if (command instanceof Command.SetOptions set) {
      FileOptionsHandler file = new FileOptionsHandler(set.table(), context.catalog());
      return arguments -> file.set(set.options(), context.transaction());
    } else if (command instanceof Command.ResetOptions reset) {
      FileOptionsHandler file = new FileOptionsHandler(reset.table(), context.catalog());
      return arguments -> file.reset(reset.options(), context.transaction());
    } else if (command instanceof Command.SetDatabase set) {
      return new SetDatabaseHandler(set, context);
    } else if (command instanceof Command.RefreshRollup refresh) {
      return new RefreshRollupHandler(refresh.rows(), context);
    } else if (command instanceof Command.Optimize optimize) {
      return arguments -> maintenance.optimize(optimize);
    } else if (command instanceof Command.RefreshSource refresh) {
      return arguments -> maintenance.refreshSource(refresh);
    } else if (command instanceof Command.Backup backup) {
      return arguments -> maintenance.backUp(backup);
    } else if (command instanceof WideCommand wide) {
      return arguments -> maintenance.controlWideTable(wide);
    }
    throw new IllegalStateException("No handler for " + command.getClass().getSimpleName());
  }
}
