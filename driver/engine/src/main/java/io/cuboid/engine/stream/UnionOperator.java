package io.cuboid.engine.stream;

import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The splits of several inputs, one input after another. */
public record UnionOperator(List<Operator> inputs) implements Operator {
  @Override
  public OperatorOutput open(OperatorContext context) {
    List<OperatorOutput> flows = new ArrayList<>();
    int[] starts = new int[inputs.size() + 1];
    int workers = 1;
    for (Operator input : inputs) {
      OperatorOutput output = input.open(context);
      flows.add(output);
      starts[flows.size()] = starts[flows.size() - 1] + output.count();
      workers = Math.max(workers, output.workers());
    }
    return new OperatorOutput(starts[flows.size()], workers, () -> new UnionCursor(flows, starts));
  }

  private static final class UnionCursor implements Cursor {
    private final List<OperatorOutput> flows;
    private final int[] starts;
    private int input = -1;
    private @Nullable Cursor cursor;

    UnionCursor(List<OperatorOutput> flows, int[] starts) {
      this.flows = flows;
      this.starts = starts;
    }

    @Override
    public void start(int split) {
      int found = Arrays.binarySearch(starts, split);
      int wanted = found >= 0 ? found : -found - 2;
      if (cursor == null || wanted != input) {
        close();
        input = wanted;
        cursor = flows.get(input).cursor();
      }
      cursor.start(split - starts[input]);
    }

    @Override
    public @Nullable Batch next() {
      return Objects.requireNonNull(cursor).next();
    }

    @Override
    public void close() {
      Cursor open = cursor;
      cursor = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
