package io.cuboid.database.command;

import io.cuboid.columnar.Backup;
import io.cuboid.database.Result;
import io.cuboid.database.catalog.Dependencies;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.database.wide.WideStatements;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.WideCommand;
import io.cuboid.spi.expr.Expr;
import java.util.List;

/** The statements that return no rows and are not themselves one commit. */
public final class Actions {
  private Actions() {}

  public static Result.Count run(
      Command.Action action, List<Expr.Literal> arguments, Context context) {
    if (action instanceof Command.Copy copy) {
      return new Export(copy, context).run(arguments);
    }
    if (action instanceof WideCommand wide) {
      return new Result.Count(0, new WideStatements(context).run(wide));
    }
    Schemas schemas = context.schemas();
    if (action instanceof Command.RefreshSource refresh) {
      String name = new Target(ObjectKind.SOURCE, refresh.name(), schemas).require();
      schemas.sources().forget(name);
      return new Result.Count(
          0,
          Breakage.warnings(
              new Breakage(schemas, new Dependencies.Node(ObjectKind.SOURCE, name)).in(schemas)));
    }
    if (action instanceof Command.Backup backup) {
      return new Result.Count(
          0,
          new Backup(context.store(), schemas.definitions().tables(), backup.withSecrets())
              .writeTo(
                  schemas.sources().resolve(backup.folder()), context.options().cancellation()));
    }
    return new Result.Count(0, List.of());
  }
}
