package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.maintenance.RollupRefresh;
import io.cuboid.database.statement.access.AccessHandler;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import io.cuboid.wide.WideTables;
import java.util.ArrayList;
import java.util.List;

/** {@code DROP}, of every kind of object. */
public record DropHandler(StatementContext context) {
  /** What uses the object stops the statement, or with CASCADE goes too. */
  public Result.Count drop(Command.Drop command) {
    ObjectReference target = new ObjectReference(command.kind(), command.name(), context.catalog());
    if (command.ifExists() && target.find().isEmpty()) {
      return Result.Count.NONE;
    }
    ObjectId object = new ObjectId(command.kind(), target.require());
    List<ObjectId> dependents = context.definitions().dependencies().dependentsOf(object);
    if (!dependents.isEmpty() && !command.cascade()) {
      throw target.error(
          SqlState.IN_USE,
          "Cannot drop %s: it is used by %s. Add CASCADE to drop those too"
              .formatted(object, ObjectId.list(dependents)));
    }
    remove(object);
    return removeAll(dependents);
  }

  /** {@code DROP USER ... CASCADE}: the user goes with all that they own, and with nothing else. */
  public Result.Count dropUserWithObjects(AccessChange.Remove command) {
    Name user = command.named().name();
    List<ObjectId> owned = AccessHandler.ownedBy(user, context.definitions());
    for (ObjectId object : owned) {
      List<ObjectId> others =
          new ArrayList<>(context.definitions().dependencies().dependentsOf(object));
      others.removeAll(owned);
      if (!others.isEmpty()) {
        throw user.error(
            SqlState.IN_USE,
            "Cannot drop %s with its owner: it is used by %s. Drop those first, or hand it over with REASSIGN OWNED"
                .formatted(object, ObjectId.list(others)));
      }
    }
    Result.Count count = new AccessHandler(command, context).apply(List.of());
    return count.warning(removeAll(owned).warnings());
  }

  private Result.Count removeAll(List<ObjectId> objects) {
    objects.forEach(this::remove);
    return objects.isEmpty()
        ? Result.Count.NONE
        : new Result.Count(0, List.of("Also dropped " + ObjectId.list(objects)));
  }

  private void remove(ObjectId object) {
    Transaction transaction = context.transaction();
    String name = object.name();
    transaction.undefine(object.kind().noun(), name);
    switch (object.kind()) {
      case TABLE -> transaction.dropTable(name);
      case WIDE_TABLE -> WideTables.drop(name, transaction);
      case ROLLUP -> {
        RollupRefresh.clear(name, transaction);
        context.services().usage().forget(name);
      }
      case SOURCE -> {
        context.services().sources().forget(name);
        for (Command.SetOptions file : context.definitions().fileOptions(name).values()) {
          transaction.undefine(CatalogSnapshot.OPTIONS, file.table().quoted());
        }
      }
      case VIEW, CUBE, REPORT -> {}
    }
  }
}
