package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.statement.access.AccessHandler;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.List;

/** {@code DROP USER ... CASCADE}: the user goes with all that they own, and with nothing else. */
public record DropUserCascadeHandler(AccessChange.Remove command, StatementCatalog catalog)
    implements WriteHandler {
  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    Name user = command.named().name();
    List<DependencyGraph.ObjectId> owned = AccessHandler.ownedBy(user, catalog.definitions());
    for (DependencyGraph.ObjectId node : owned) {
      List<DependencyGraph.ObjectId> others =
          new ArrayList<>(new DependencyGraph(catalog.definitions()).dependentsOf(node));
      others.removeAll(owned);
      if (!others.isEmpty()) {
        throw user.error(
            SqlState.IN_USE,
            "Cannot drop %s with its owner: it is used by %s. Drop those first, or hand it over with REASSIGN OWNED"
                .formatted(node, DropHandler.list(others)));
      }
    }
    Result.Count count = new AccessHandler(command, catalog).apply(transaction, arguments);
    owned.forEach(node -> DropHandler.remove(node, transaction, catalog));
    return count.warning(
        owned.isEmpty() ? List.of() : List.of("Also dropped " + DropHandler.list(owned)));
  }
}
