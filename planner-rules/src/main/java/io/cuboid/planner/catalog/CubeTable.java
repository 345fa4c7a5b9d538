package io.cuboid.planner.catalog;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.List;

/**
 * A cube, as far as binding needs to know it. Its rows hold measures that are yet to be computed.
 */
public interface CubeTable extends Model {
  /** The tables that its facts read. */
  List<Table> baseTables();

  boolean isDimension(int column);

  /** For each fact that has a dimension, a plan whose one column is that dimension. */
  List<Plan> definitions(int dimension);

  static boolean isReadBy(Plan plan) {
    return plan.walk()
        .anyMatch(node -> node instanceof Plan.Scan scan && scan.table() instanceof CubeTable);
  }
}
