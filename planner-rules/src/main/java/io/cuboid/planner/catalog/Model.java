package io.cuboid.planner.catalog;

import io.cuboid.spi.plan.Table;

/** A table that has no source: planning replaces each scan of it. */
public interface Model extends Table {
  /** Fails if a fact could not be bound, which only a query that does not use it can do without. */
  void requireAllFacts();
}
