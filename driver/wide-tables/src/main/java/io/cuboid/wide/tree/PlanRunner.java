package io.cuboid.wide.tree;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The engine, as a wide table uses it.
 *
 * @param engine offers a plan to its sources and runs it
 */
public record PlanRunner(FunctionRegistry functions, BiConsumer<Plan, Consumer<Batch>> engine) {
  public void run(Plan plan, Consumer<Batch> rows) {
    engine.accept(plan, rows);
  }

  AggregateCall count() {
    return functions().bindAggregate("count", List.of());
  }

  /** Each row as the objects that {@link io.cuboid.spi.type.Values} describes. */
  public void forEachRow(Plan plan, Consumer<@Nullable Object[]> action) {
    run(plan, batch -> forEachRow(batch, action));
  }

  public static void forEachRow(Batch batch, Consumer<@Nullable Object[]> action) {
    for (int row = 0; row < batch.size(); row++) {
      @Nullable Object[] values = new Object[batch.columns().size()];
      for (int column = 0; column < values.length; column++) {
        values[column] = batch.column(column).get(row);
      }
      action.accept(values);
    }
  }

  public List<@Nullable Object[]> firstRows(Plan plan, int count) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    forEachRow(new Plan.Limit(plan, 0, count), rows::add);
    return rows;
  }
}
