package io.cuboid.engine.accumulator;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.engine.sort.SortOperator;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.LongVector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The rows that a holistic aggregate kept for one group, when they are on disk.
 *
 * @param context holds the memory and files of the work on them
 * @param readers each reads all the rows, in their order
 */
record SpilledGroup(
    OperatorContext context, List<Type> types, long size, Supplier<OperatorOutput.Reader> readers) {

  void forEachBatch(Consumer<Batch> taker) {
    OperatorOutput.Reader rows = readers.get();
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      context.check();
      taker.accept(batch);
    }
  }

  /**
   * The same rows through an external sort. A new last column has the position that each had
   * before, which also settles ties.
   */
  SpilledGroup sorted(List<SortColumn> keys) {
    List<Type> numbered = Stream.concat(types.stream(), Stream.of(Type.BIGINT)).toList();
    List<SortColumn> order = new ArrayList<>(keys);
    order.add(new SortColumn(types.size(), false, false));
    Operator sort =
        new SortOperator(unused -> OperatorOutput.of(numbered()), numbered, order, Plan.Limit.ALL);
    return new SpilledGroup(context, numbered, size, () -> inOrder(sort.open(context)));
  }

  SpilledGroup firstColumns(int count) {
    return new SpilledGroup(
        context,
        types.subList(0, count),
        size,
        () -> {
          OperatorOutput.Reader rows = readers.get();
          return () -> {
            Batch batch = rows.next();
            return batch == null ? null : Batches.columns(batch, 0, count);
          };
        });
  }

  private OperatorOutput.Reader numbered() {
    OperatorOutput.Reader rows = readers.get();
    AtomicLong seen = new AtomicLong();
    return () -> {
      Batch batch = rows.next();
      if (batch == null) {
        return null;
      }
      long first = seen.getAndAdd(batch.size());
      long[] positions = LongStream.range(first, first + batch.size()).toArray();
      return Batches.beside(
          batch, Batches.of(new LongVector(Type.BIGINT, positions, null, batch.size())));
    };
  }

  private OperatorOutput.Reader inOrder(OperatorOutput output) {
    Cursor cursor = output.cursor();
    context.onClose(cursor::close);
    return BatchReaders.concat(
        IntStream.range(0, output.count()).boxed().iterator(),
        split -> {
          cursor.start(split);
          return cursor::next;
        });
  }
}
