package io.cuboid.planner.catalog;

import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.TableFunction;
import java.util.List;
import java.util.Optional;

/** What one session adds to the names in a query's own text. The views that it reads see none. */
public interface Overlay {
  Overlay NONE = new Overlay() {};

  /** A name in FROM, with the schema that the session's search path gives a bare one. */
  default List<String> qualify(List<String> names) {
    return names;
  }

  /** A table that only this session has, and that needs no grant. */
  default Optional<Table> table(List<String> names) {
    return Optional.empty();
  }

  /** Likewise. */
  default List<TableFunction> tableFunctions() {
    return List.of();
  }
}
