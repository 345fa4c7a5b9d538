package io.cuboid.planner.analysis;

import io.cuboid.planner.binding.CallResolver;
import io.cuboid.spi.plan.Plan;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.type.RelDataType;

/** Rows that Calcite takes as a table: a scan, or VALUES that read no column. */
public final class Leaf extends AbstractRelNode {
  private final Function<CallResolver, Plan> plan;

  Leaf(RelOptCluster cluster, RelDataType row, Function<CallResolver, Plan> plan) {
    super(cluster, cluster.traitSet());
    this.rowType = row;
    this.plan = plan;
  }

  public Plan plan(CallResolver execution) {
    return plan.apply(execution);
  }
}
