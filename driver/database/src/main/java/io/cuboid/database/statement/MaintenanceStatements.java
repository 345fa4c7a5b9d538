package io.cuboid.database.statement;

import io.cuboid.columnar.Backup;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.maintenance.Compaction;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.statement.ddl.DependencyValidator;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.WideCommand;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.wide.WideTables;
import java.nio.file.Path;
import java.util.List;

/** {@code OPTIMIZE}, {@code REFRESH SOURCE}, {@code BACKUP}, and the control of wide tables. */
record MaintenanceStatements(StatementContext context) {
  Result.Count optimize(Command.Optimize command) {
    Compaction.optimize(
        ObjectReference.stored(command.table(), context.catalog()).require(), context);
    return Result.Count.NONE;
  }

  Result.Count refreshSource(Command.RefreshSource command) {
    StatementCatalog catalog = context.catalog();
    String name = new ObjectReference(ObjectKind.SOURCE, command.name(), catalog).require();
    catalog.sources().forget(name);
    DependencyValidator validator =
        new DependencyValidator(catalog, new ObjectId(ObjectKind.SOURCE, name));
    return new Result.Count(
        0, DependencyValidator.warnings(validator.brokenIn(catalog.definitions())));
  }

  Result.Count backUp(Command.Backup command) {
    Backup backup =
        new Backup(
            context.services().store(), context.definitions().tables(), command.withSecrets());
    Path folder = context.catalog().sources().resolve(command.folder());
    return new Result.Count(0, backup.writeTo(folder, context.cancellation()));
  }

  Result.Count controlWideTable(WideCommand command) {
    String name =
        new ObjectReference(ObjectKind.WIDE_TABLE, command.table(), context.catalog()).require();
    WideTables tables = context.services().wideTables().get();
    Cancellation cancellation = context.cancellation();
    if (command instanceof WideCommand.StartOnFlink start) {
      String source = context.catalog().requireSchema(start.source());
      tables.startOnFlink(name, start.gateway(), source, start.into().text(), cancellation);
      String warning =
          "Flink fills %s.%s; the rows stored as main.%s stay as they are"
              .formatted(source, start.into().text(), name);
      return new Result.Count(0, List.of(warning));
    } else if (command instanceof WideCommand.Refresh refresh) {
      tables.refresh(name, refresh.full(), cancellation);
    } else if (command instanceof WideCommand.Start) {
      tables.start(name, cancellation);
    } else {
      tables.stop(name, cancellation);
    }
    return Result.Count.NONE;
  }
}
