package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.spi.plan.Plan;

/**
 * One row for each group: its keys, then its aggregates.
 *
 * @param wanted how many of the rows will be read
 */
public record AggregateOperator(
    Plan.Aggregate plan, Operator input, FunctionDefinitions<Aggregator> functions, long wanted)
    implements Operator {
  @Override
  public OperatorOutput open(OperatorContext context) {
    AggregationPlan aggregation = new AggregationPlan(plan, functions);
    AggregationPlan.Groupings groupings = aggregation.read(input, wanted, context);
    for (int branch = 0; branch < groupings.branches().size(); branch++) {
      aggregation.addDistinct(
          branch, groupings.branches().get(branch).finish(), groupings.main(), context);
    }
    GroupLayout layout = aggregation.layout(aggregation.keyTypes());
    OperatorOutput.Step finish =
        groups ->
            Batches.beside(
                layout.keys(groups), aggregation.results(groups, layout, context.cancellation()));
    return groupings.main().finish().map(() -> finish);
  }
}
