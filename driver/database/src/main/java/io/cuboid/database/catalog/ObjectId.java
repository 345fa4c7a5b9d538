package io.cuboid.database.catalog;

import io.cuboid.planner.statement.ObjectKind;
import java.util.List;
import java.util.stream.Collectors;

/** A table, view, cube, rollup, source or report, with its name as its creator spelt it. */
public record ObjectId(ObjectKind kind, String name) {
  /** For a message. */
  public static String list(List<ObjectId> objects) {
    return objects.stream().map(ObjectId::toString).collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return "the " + kind.noun() + " '" + name + "'";
  }
}
