package io.cuboid.database.planning;

import io.cuboid.columnar.StoredTable;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import java.util.List;
import java.util.Optional;

/** A schema that holds just the table which an UPDATE or DELETE changes, with its row ids. */
record DmlTargetSchema(StoredTable only) implements Source {
  @Override
  public List<String> tableNames() {
    return List.of();
  }

  @Override
  public Optional<SourceTable> table(String name) {
    return name.equalsIgnoreCase(only.name()) ? Optional.of(only) : Optional.empty();
  }

  @Override
  public PushdownResult offer(Plan plan) {
    return only.source().offer(plan);
  }
}
