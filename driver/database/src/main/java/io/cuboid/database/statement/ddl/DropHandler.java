package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.maintenance.RollupRefresh;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.wide.WideTables;
import java.util.List;
import java.util.stream.Collectors;

/**
 * {@code DROP}, of every kind of object. What uses the object stops it, or with CASCADE goes too.
 */
public record DropHandler(Command.Drop command, StatementCatalog catalog) implements WriteHandler {
  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    ObjectReference target = new ObjectReference(command.kind(), command.name(), catalog);
    if (command.ifExists() && target.find().isEmpty()) {
      return new Result.Count(0, List.of());
    }
    DependencyGraph.ObjectId node = new DependencyGraph.ObjectId(command.kind(), target.require());
    List<DependencyGraph.ObjectId> users =
        new DependencyGraph(catalog.definitions()).dependentsOf(node);
    String names = list(users);
    if (!users.isEmpty() && !command.cascade()) {
      throw target.error(
          SqlState.IN_USE,
          "Cannot drop %s: it is used by %s. Add CASCADE to drop those too".formatted(node, names));
    }
    remove(node, transaction, catalog);
    users.forEach(user -> remove(user, transaction, catalog));
    return new Result.Count(0, users.isEmpty() ? List.of() : List.of("Also dropped " + names));
  }

  static String list(List<DependencyGraph.ObjectId> nodes) {
    return nodes.stream().map(DependencyGraph.ObjectId::toString).collect(Collectors.joining(", "));
  }

  static void remove(
      DependencyGraph.ObjectId node, Transaction transaction, StatementCatalog catalog) {
    String name = node.name();
    if (node.kind() == ObjectKind.TABLE) {
      transaction.dropTable(name);
      return;
    }
    transaction.undefine(node.kind().noun(), name);
    if (node.kind() == ObjectKind.WIDE_TABLE) {
      WideTables.drop(name, transaction);
    } else if (node.kind() == ObjectKind.ROLLUP) {
      RollupRefresh.clear(name, transaction);
      catalog.usage().forget(name);
    } else if (node.kind() == ObjectKind.SOURCE) {
      catalog.sources().forget(name);
      for (Command.SetOptions file : catalog.definitions().fileOptions(name).values()) {
        transaction.undefine(CatalogSnapshot.OPTIONS, file.table().quoted());
      }
    }
  }
}
