package io.cuboid.database.command;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.Result;
import io.cuboid.database.access.Administration;
import io.cuboid.database.catalog.Dependencies;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.planner.statement.AccessChange;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import java.util.ArrayList;
import java.util.List;

/** {@code DROP USER ... CASCADE}: the user goes with all that they own, and with nothing else. */
record UserRemoval(AccessChange.Remove command, Schemas schemas) implements Writing {
  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    Name user = command.named().name();
    List<Dependencies.Node> owned = Administration.ownedBy(user, schemas.definitions());
    for (Dependencies.Node node : owned) {
      List<Dependencies.Node> others =
          new ArrayList<>(new Dependencies(schemas.definitions()).usersOf(node));
      others.removeAll(owned);
      if (!others.isEmpty()) {
        throw user.error(
            SqlState.IN_USE,
            "Cannot drop %s with its owner: it is used by %s. Drop those first, or hand it over with REASSIGN OWNED"
                .formatted(node, Removal.list(others)));
      }
    }
    Result.Count count = new Administration(command, schemas).apply(transaction, arguments);
    owned.forEach(node -> Removal.remove(node, transaction, schemas));
    return count.warning(
        owned.isEmpty() ? List.of() : List.of("Also dropped " + Removal.list(owned)));
  }
}
