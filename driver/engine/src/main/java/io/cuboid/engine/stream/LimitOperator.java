package io.cuboid.engine.stream;

import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.OrderedReader;
import io.cuboid.spi.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * At most {@code count} rows after the first {@code offset}. It stops its input once it has them.
 */
public record LimitOperator(Operator input, long offset, long count) implements Operator {
  @Override
  public OperatorOutput open(OperatorContext context) {
    if (count == 0) {
      return OperatorOutput.empty();
    }
    OperatorContext below = context.stoppableChild();
    return OperatorOutput.of(new Slice(input.open(below), below, offset, count));
  }

  private static final class Slice implements OperatorOutput.Reader {
    private final OperatorOutput output;
    private final OperatorContext context;
    private OperatorOutput.@Nullable Reader rows;
    private long toSkip;
    private long toGive;

    Slice(OperatorOutput output, OperatorContext context, long offset, long count) {
      this.output = output;
      this.context = context;
      toSkip = offset;
      toGive = count;
    }

    @Override
    public @Nullable Batch next() {
      if (rows == null) {
        rows = OrderedReader.ofFirst(output, context);
      }
      Batch batch = toGive == 0 ? null : rows.next();
      while (batch != null && batch.size() <= toSkip) {
        toSkip -= batch.size();
        batch = rows.next();
      }
      if (batch == null) {
        context.close();
        return null;
      }
      int from = (int) toSkip;
      int size = (int) Math.min(batch.size() - from, toGive);
      toSkip = 0;
      toGive -= size;
      return size == batch.size() ? batch : batch.slice(from, from + size);
    }
  }
}
