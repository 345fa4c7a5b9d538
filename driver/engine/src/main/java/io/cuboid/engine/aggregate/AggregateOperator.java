package io.cuboid.engine.aggregate;

import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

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
    AggregationPlan aggregation = new AggregationPlan(plan, functions, context);
    AggregationPlan.Groupings groupings = aggregation.read(input, wanted);
    for (int branch = 0; branch < groupings.branches().size(); branch++) {
      aggregation.addDistinct(branch, groupings.branches().get(branch).finish(), groupings.main());
    }
    GroupLayout layout = aggregation.layout(aggregation.keyTypes());
    return groupings.main().finish().wrap(groups -> new Results(groups, aggregation, layout));
  }

  /** Turns groups with complete states into rows of results. */
  private static final class Results implements Cursor {
    private final Cursor groups;
    private final AggregationPlan aggregation;
    private final GroupLayout layout;
    private Iterator<Batch> pieces = Collections.emptyIterator();

    Results(Cursor groups, AggregationPlan aggregation, GroupLayout layout) {
      this.groups = groups;
      this.aggregation = aggregation;
      this.layout = layout;
    }

    @Override
    public void start(int split) {
      groups.start(split);
    }

    @Override
    public @Nullable Batch next() {
      if (!pieces.hasNext()) {
        Batch batch = groups.next();
        if (batch == null) {
          return null;
        }
        pieces = aggregation.pieces(batch, layout).iterator();
      }
      Batch piece = pieces.next();
      return Batches.beside(layout.keys(piece), aggregation.results(piece, layout));
    }

    @Override
    public void close() {
      groups.close();
    }
  }
}
