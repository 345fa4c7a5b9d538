package io.cuboid.database.execution;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.scan.Statistic;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A source's rows, counted once for each batch as they pass. */
final class CountedRead implements Splits {
  private final Splits source;
  private final long startNanos;
  private final OptionalLong expectedRows;
  private final LongAdder rows = new LongAdder();
  private final AtomicInteger splitsRead = new AtomicInteger();

  CountedRead(Plan accepted, Splits source, long startNanos) {
    this.source = source;
    this.startNanos = startNanos;
    expectedRows = source.count() == 1 ? wholeTableRows(accepted) : OptionalLong.empty();
  }

  /** A server sends one stream, so only the size of its table tells how much is to come. */
  private static OptionalLong wholeTableRows(Plan plan) {
    if (plan instanceof Plan.Project project) {
      return wholeTableRows(project.input());
    }
    try {
      return plan instanceof Plan.Scan scan ? scan.table().estimatedRows() : OptionalLong.empty();
    } catch (CuboidException unknown) {
      return OptionalLong.empty();
    }
  }

  long startNanos() {
    return startNanos;
  }

  long rows() {
    return rows.sum();
  }

  boolean hasEnded() {
    return splitsRead.get() >= count();
  }

  /** The part that has been read: 0 when that is unknown, and past 1 when an estimate was low. */
  double share() {
    long expected = expectedRows.orElse(0);
    return expected > 0 ? (double) rows() / expected : (double) splitsRead.get() / count();
  }

  @Override
  public int count() {
    return source.count();
  }

  @Override
  public Cursor cursor() {
    return new CountingCursor(source.cursor());
  }

  private final class CountingCursor implements Cursor {
    private final Cursor input;
    private boolean inSplit;

    CountingCursor(Cursor input) {
      this.input = input;
    }

    @Override
    public void start(int split) {
      input.start(split);
      inSplit = true;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = input.next();
      if (batch != null) {
        rows.add(batch.size());
      } else if (inSplit) {
        inSplit = false;
        splitsRead.incrementAndGet();
      }
      return batch;
    }

    @Override
    public Statistic.@Nullable Summary summarize(List<Statistic> wanted) {
      Statistic.Summary summary = input.summarize(wanted);
      if (summary != null) {
        rows.add(summary.rows());
      }
      return summary;
    }

    @Override
    public boolean prefersNeighbours() {
      return input.prefersNeighbours();
    }

    @Override
    public void applyHint(ScanHint hint) {
      input.applyHint(hint);
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
