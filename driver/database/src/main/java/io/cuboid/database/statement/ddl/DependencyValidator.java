package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the views, cubes and rollups that no longer work since an object changed. */
public record DependencyValidator(StatementCatalog before, ObjectId changed) {
  /**
   * Their errors in a later snapshot. A source that is down ends the search, since each try could
   * wait out a time-out.
   */
  public Map<ObjectId, CuboidException> brokenIn(CatalogSnapshot after) {
    Map<ObjectId, CuboidException> broken = new LinkedHashMap<>();
    for (ObjectId user : before.definitions().dependencies().dependentsOf(changed)) {
      try {
        before.asAdmin().over(after).relations().columns(SchemaNames.MAIN, user.name());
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
  public Map<ObjectId, CuboidException> brokenIn(Transaction transaction) {
    return brokenIn(before.definitions().advance(transaction.preview()));
  }

  public static List<String> warnings(Map<ObjectId, CuboidException> broken) {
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
