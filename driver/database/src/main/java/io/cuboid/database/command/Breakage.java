package io.cuboid.database.command;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.Definitions;
import io.cuboid.database.catalog.Dependencies;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the views, cubes and rollups that no longer work since an object changed. */
public record Breakage(Schemas before, Dependencies.Node changed) {
  /**
   * Each one's error. A source that is down ends the search, since each try could wait out a
   * time-out.
   */
  public Map<Dependencies.Node, CuboidException> in(Schemas after) {
    Map<Dependencies.Node, CuboidException> broken = new LinkedHashMap<>();
    for (Dependencies.Node user : new Dependencies(before.definitions()).usersOf(changed)) {
      try {
        after.unguarded().over(after.definitions()).columns(Schemas.MAIN, user.name());
      } catch (CuboidException e) {
        Cancellation.current().check();
        if (e.state().code().startsWith("08")) {
          break;
        }
        broken.put(user, e);
      }
    }
    return broken;
  }

  /** After a transaction's changes so far. */
  public Map<Dependencies.Node, CuboidException> in(Transaction transaction) {
    return in(before.over(new Definitions(transaction.preview())));
  }

  public static List<String> warnings(Map<Dependencies.Node, CuboidException> broken) {
    return broken.entrySet().stream()
        .map(
            each -> {
              String cause = String.valueOf(each.getValue().getMessage());
              String opening =
                  "The %s '%s' no longer works"
                      .formatted(each.getKey().kind().noun(), each.getKey().name());
              return cause.startsWith(opening) ? cause : opening + ": " + cause;
            })
        .toList();
  }
}
