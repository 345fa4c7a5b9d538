package io.cuboid.engine;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.LongVector;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Plans that fetch splits made by a test, and a count of what is left open. */
final class FakeSource {
  final AtomicInteger open = new AtomicInteger();
  final AtomicInteger cursors = new AtomicInteger();

  /** Makes the reader of one split. */
  interface Part {
    OperatorOutput.Reader read(int split, ScanContext context);
  }

  private record NamedTable(List<Column> columns) implements SourceTable, Source {
    @Override
    public Source source() {
      return this;
    }

    @Override
    public List<String> tableNames() {
      return List.of();
    }

    @Override
    public Optional<SourceTable> table(String name) {
      return Optional.empty();
    }

    @Override
    public PushdownResult offer(Plan plan) {
      return new PushdownResult.Declined("the fake only gives its rows");
    }

    @Override
    public String qualifiedName() {
      return "test.rows";
    }
  }

  Plan fetch(List<Type> types, int splits, Part parts) {
    return fetch(types, Hints.NONE, splits, parts);
  }

  Plan fetch(List<Type> types, Hints hints, int splits, Part parts) {
    Table table = new NamedTable(types.stream().map(type -> new Column("c", type)).toList());
    Plan scan = new Plan.Scan(table, IntStream.range(0, types.size()).boxed().toList(), hints);
    ScanHandle handle =
        new ScanHandle() {
          @Override
          public List<String> describe() {
            return List.of();
          }

          @Override
          public Splits open(ScanContext context) {
            open.incrementAndGet();
            return new OperatorOutput(
                splits, 1, () -> cursor(parts, context), open::decrementAndGet);
          }
        };
    return new Plan.Fetch(scan, handle, List.of());
  }

  /** One BIGINT column that counts from 0 across the splits. */
  Plan numbers(int splits, long rowsPerSplit, LongAdder given) {
    return fetch(
        List.of(Type.BIGINT),
        splits,
        (split, context) -> counting(split * rowsPerSplit, rowsPerSplit, context, given));
  }

  static OperatorOutput.Reader counting(
      long first, long count, ScanContext context, LongAdder given) {
    AtomicLong done = new AtomicLong();
    return () -> {
      int size = (int) Math.min(context.batchRows(), count - done.get());
      long from = first + done.getAndAdd(size);
      given.add(size);
      return size == 0
          ? null
          : Batches.of(
              new LongVector(
                  Type.BIGINT, LongStream.range(from, from + size).toArray(), null, size));
    };
  }

  private Cursor cursor(Part parts, ScanContext context) {
    open.incrementAndGet();
    cursors.incrementAndGet();
    return new Cursor() {
      private OperatorOutput.Reader reader;

      @Override
      public void start(int split) {
        reader = parts.read(split, context);
      }

      @Override
      public Batch next() {
        return reader.next();
      }

      @Override
      public void close() {
        open.decrementAndGet();
      }
    };
  }
}
