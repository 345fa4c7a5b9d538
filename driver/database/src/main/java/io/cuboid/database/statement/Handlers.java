package io.cuboid.database.statement;

import io.cuboid.columnar.Backup;
import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.statement.ddl.DependencyValidator;
import io.cuboid.database.statement.query.CopyHandler;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.WideCommand;
import io.cuboid.spi.expr.Expr;
import java.util.List;

/** The statements that return no rows and are not themselves one commit. */
public final class Handlers {
  private Handlers() {}

  public static Result.Count run(
      Command.Action action, List<Expr.Literal> arguments, StatementContext context) {
    if (action instanceof Command.Copy copy) {
      return new CopyHandler(copy, context).run(arguments);
    }
    if (action instanceof WideCommand wide) {
      return new Result.Count(0, new WideTableHandler(context).run(wide));
    }
    StatementCatalog catalog = context.catalog();
    if (action instanceof Command.RefreshSource refresh) {
      String name = new ObjectReference(ObjectKind.SOURCE, refresh.name(), catalog).require();
      catalog.sources().forget(name);
      return new Result.Count(
          0,
          DependencyValidator.warnings(
              new DependencyValidator(
                      catalog, new DependencyGraph.ObjectId(ObjectKind.SOURCE, name))
                  .in(catalog)));
    }
    if (action instanceof Command.Backup backup) {
      return new Result.Count(
          0,
          new Backup(context.store(), catalog.definitions().tables(), backup.withSecrets())
              .writeTo(
                  catalog.sources().resolve(backup.folder()), context.options().cancellation()));
    }
    return new Result.Count(0, List.of());
  }
}
