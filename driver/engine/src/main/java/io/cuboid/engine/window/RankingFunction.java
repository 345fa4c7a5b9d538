package io.cuboid.engine.window;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.VectorBuilder;
import java.util.function.Function;
import java.util.function.Supplier;

/** ROW_NUMBER, RANK, NTILE and the other functions of a row's place in its partition. */
final class RankingFunction extends WindowFunction {
  /** Appends the result for one row. The arguments are the call's columns of the page. */
  private interface Rule {
    void append(WindowPage page, int row, Batch arguments, VectorBuilder results);
  }

  private final AggregateCall call;
  private final Supplier<Rule> rules;

  private RankingFunction(AggregateCall call, Supplier<Rule> rules) {
    this.call = call;
    this.rules = rules;
  }

  static WindowFunction rowNumber(AggregateCall call) {
    return new RankingFunction(
        call,
        () -> (page, row, arguments, results) -> results.appendLong(rowsBefore(page, row) + 1));
  }

  static WindowFunction rank(AggregateCall call) {
    return new RankingFunction(
        call,
        () ->
            (page, row, arguments, results) -> results.appendLong(rowsBeforePeers(page, row) + 1));
  }

  static WindowFunction denseRank(AggregateCall call) {
    return new RankingFunction(call, DenseRank::new);
  }

  static WindowFunction percentRank(AggregateCall call) {
    return new RankingFunction(
        call,
        () ->
            (page, row, arguments, results) ->
                results.appendDouble(
                    (double) rowsBeforePeers(page, row)
                        / (double) Math.max(1, partitionSize(page, row) - 1)));
  }

  static WindowFunction cumulativeDistribution(AggregateCall call) {
    return new RankingFunction(
        call,
        () ->
            (page, row, arguments, results) ->
                results.appendDouble(
                    (double) (page.peerEnds()[row] - page.partitionStarts()[row])
                        / (double) partitionSize(page, row)));
  }

  static WindowFunction tile(AggregateCall call) {
    return new RankingFunction(call, () -> RankingFunction::appendTile);
  }

  @Override
  Function<Input, Pass> prepare(ProjectionBuilder columns) {
    int[] positions = columns.addAll(call.arguments());
    return input -> {
      Rule rule = rules.get();
      return page -> {
        Batch arguments = Batches.pick(page.rows(), positions);
        VectorBuilder results = new VectorBuilder(call.type(), page.size());
        for (int row = 0; row < page.size(); row++) {
          rule.append(page, row, arguments, results);
        }
        return results.build();
      };
    };
  }

  private static long rowsBefore(WindowPage page, int row) {
    return page.first() + row - page.partitionStarts()[row];
  }

  private static long rowsBeforePeers(WindowPage page, int row) {
    return page.peerStarts()[row] - page.partitionStarts()[row];
  }

  private static long partitionSize(WindowPage page, int row) {
    return page.partitionEnds()[row] - page.partitionStarts()[row];
  }

  /** The tiles that take one row more come first. */
  private static void appendTile(WindowPage page, int row, Batch arguments, VectorBuilder results) {
    if (arguments.column(0).isNull(row)) {
      results.appendNull();
      return;
    }
    long tiles = Vectors.longs(arguments.column(0))[row];
    if (tiles < 1) {
      throw SqlState.BAD_ARGUMENT.error("ntile needs a count of at least 1, not " + tiles);
    }
    long small = partitionSize(page, row) / tiles;
    long largeTiles = partitionSize(page, row) % tiles;
    long before = rowsBefore(page, row);
    results.appendLong(
        1
            + (before < largeTiles * (small + 1)
                ? before / (small + 1)
                : (before - largeTiles) / small));
  }

  private static final class DenseRank implements Rule {
    private long rank;

    @Override
    public void append(WindowPage page, int row, Batch arguments, VectorBuilder results) {
      if (rowsBefore(page, row) == 0) {
        rank = 1;
      } else if (page.peerStarts()[row] == page.first() + row) {
        rank++;
      }
      results.appendLong(rank);
    }
  }
}
