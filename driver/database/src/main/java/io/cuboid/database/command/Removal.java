package io.cuboid.database.command;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.Result;
import io.cuboid.database.catalog.Definitions;
import io.cuboid.database.catalog.Dependencies;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.database.rollup.Refresh;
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
record Removal(Command.Drop command, Schemas schemas) implements Writing {
  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    Target target = new Target(command.kind(), command.name(), schemas);
    if (command.ifExists() && target.find().isEmpty()) {
      return new Result.Count(0, List.of());
    }
    Dependencies.Node node = new Dependencies.Node(command.kind(), target.require());
    List<Dependencies.Node> users = new Dependencies(schemas.definitions()).usersOf(node);
    String names = list(users);
    if (!users.isEmpty() && !command.cascade()) {
      throw target.error(
          SqlState.IN_USE,
          "Cannot drop %s: it is used by %s. Add CASCADE to drop those too".formatted(node, names));
    }
    remove(node, transaction, schemas);
    users.forEach(user -> remove(user, transaction, schemas));
    return new Result.Count(0, users.isEmpty() ? List.of() : List.of("Also dropped " + names));
  }

  static String list(List<Dependencies.Node> nodes) {
    return nodes.stream().map(Dependencies.Node::toString).collect(Collectors.joining(", "));
  }

  static void remove(Dependencies.Node node, Transaction transaction, Schemas schemas) {
    String name = node.name();
    if (node.kind() == ObjectKind.TABLE) {
      transaction.dropTable(name);
      return;
    }
    transaction.undefine(node.kind().noun(), name);
    if (node.kind() == ObjectKind.WIDE_TABLE) {
      WideTables.drop(name, transaction);
    } else if (node.kind() == ObjectKind.ROLLUP) {
      Refresh.clear(name, transaction);
      schemas.usage().forget(name);
    } else if (node.kind() == ObjectKind.SOURCE) {
      schemas.sources().forget(name);
      for (Command.SetOptions file : schemas.definitions().fileOptions(name).values()) {
        transaction.undefine(Definitions.OPTIONS, file.table().quoted());
      }
    }
  }
}
