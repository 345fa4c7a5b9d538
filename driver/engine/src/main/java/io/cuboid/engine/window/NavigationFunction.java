package io.cuboid.engine.window;

import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.memory.SpoolCursor;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.List;
import java.util.function.Function;

/**
 * LAG, LEAD, FIRST_VALUE, LAST_VALUE and NTH_VALUE: the functions that give another row's value.
 */
final class NavigationFunction extends WindowFunction {
  /** Where the other row lies. */
  enum Target {
    BEHIND,
    AHEAD,
    FROM_FRAME_START,
    FROM_FRAME_END;

    WindowFunction of(AggregateCall call) {
      return new NavigationFunction(call, this);
    }
  }

  /** Offsets are clamped to this: farther than any chunk reaches, yet safe to add to a position. */
  private static final long MAX_OFFSET = 1L << 60;

  private static final long NOWHERE = -1;

  private final AggregateCall call;
  private final Target target;

  private NavigationFunction(AggregateCall call, Target target) {
    this.call = call;
    this.target = target;
  }

  @Override
  Function<Input, Pass> prepare(ProjectionBuilder columns) {
    List<Expr> arguments = call.arguments();
    int value = columns.add(arguments.get(0));
    int steps =
        columns.add(arguments.size() > 1 ? arguments.get(1) : new Expr.Literal(1L, Type.BIGINT));
    int otherwise =
        columns.add(arguments.size() > 2 ? arguments.get(2) : new Expr.Literal(null, call.type()));
    return input -> new Search(input, value, steps, otherwise);
  }

  private final class Search implements Pass {
    private final Input input;
    private final int valueColumn;
    private final int stepsColumn;
    private final int otherwiseColumn;
    private final SpoolCursor values;
    private final Counter origin;
    private final Counter destination;

    Search(Input input, int valueColumn, int stepsColumn, int otherwiseColumn) {
      this.input = input;
      this.valueColumn = valueColumn;
      this.stepsColumn = stepsColumn;
      this.otherwiseColumn = otherwiseColumn;
      values = new SpoolCursor(input.chunk());
      origin = new Counter(input, valueColumn);
      destination = new Counter(input, valueColumn);
    }

    @Override
    public Vector compute(WindowPage page) {
      boolean inPartition = target == Target.BEHIND || target == Target.AHEAD;
      WindowFrames bounds =
          inPartition
              ? new WindowFrames(page.partitionStarts(), page.partitionEnds())
              : input.frames().apply(page);
      Vector steps = page.rows().column(stepsColumn);
      long[] stepCounts = Vectors.longs(steps);
      VectorBuilder results = new VectorBuilder(call.type(), page.size());
      for (int row = 0; row < page.size(); row++) {
        if (steps.isNull(row)) {
          results.appendNull();
          continue;
        }
        long count = Math.max(-MAX_OFFSET, Math.min(MAX_OFFSET, stepCounts[row]));
        long position =
            switch (target) {
              case BEHIND -> step(page.first() + row, -count);
              case AHEAD -> step(page.first() + row, count);
              case FROM_FRAME_START -> count < 1 ? NOWHERE : step(bounds.starts()[row] - 1, count);
              case FROM_FRAME_END -> step(bounds.ends()[row], -count);
            };
        if (position >= bounds.starts()[row] && position < bounds.ends()[row]) {
          int at = values.seek(position);
          results.appendRow(values.page().column(valueColumn), at);
        } else {
          results.appendRow(page.rows().column(otherwiseColumn), row);
        }
      }
      return results.build();
    }

    /**
     * The position {@code count} rows from another. Under IGNORE NULLS only rows with a value
     * count.
     */
    private long step(long from, long count) {
      if (!input.ignoresNulls() || count == 0) {
        return from + count;
      }
      long number =
          count < 0 ? origin.valuesBefore(from) + count : origin.valuesBefore(from + 1) + count - 1;
      return number < 0 ? NOWHERE : destination.positionOf(number);
    }
  }

  /** Counts the values that are not NULL, by walking from where it was last asked. */
  private static final class Counter {
    private final SpoolCursor cursor;
    private final int column;
    private final long rows;
    private final OperatorContext context;
    private long position;
    private long valuesBefore;

    Counter(Input input, int column) {
      cursor = new SpoolCursor(input.chunk());
      this.column = column;
      rows = input.chunk().rows();
      context = input.context();
    }

    long valuesBefore(long wanted) {
      while (position < wanted) {
        valuesBefore += valuesAt(position++);
      }
      while (position > wanted) {
        valuesBefore -= valuesAt(--position);
      }
      return valuesBefore;
    }

    /**
     * The position of the non-NULL value that has {@code number} such values before it, or else the
     * end of the chunk.
     */
    long positionOf(long number) {
      while (valuesBefore > number) {
        valuesBefore -= valuesAt(--position);
      }
      while (position < rows && valuesBefore + valuesAt(position) <= number) {
        valuesBefore += valuesAt(position++);
      }
      return position;
    }

    private int valuesAt(long row) {
      context.check();
      int at = cursor.seek(row);
      return cursor.page().column(column).isNull(at) ? 0 : 1;
    }
  }
}
