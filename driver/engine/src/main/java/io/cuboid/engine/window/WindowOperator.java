package io.cuboid.engine.window;

import io.cuboid.engine.accumulator.Aggregator;
import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.column.RowSizeBound;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.memory.Spool;
import io.cuboid.engine.pipeline.BatchReaders;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.OrderedReader;
import io.cuboid.engine.pipeline.PipelineWorkers;
import io.cuboid.engine.signature.FunctionDefinitions;
import io.cuboid.engine.sort.SortColumn;
import io.cuboid.engine.sort.SortOperator;
import io.cuboid.engine.stream.ProjectOperator;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The input's columns, then one for each call. The input is divided into buckets of whole
 * partitions, which are the splits. Each is sorted by partition and order, and then computed a
 * chunk of whole partitions at a time.
 */
public final class WindowOperator implements Operator {
  /** How one call starts on a chunk. */
  private interface Call {
    WindowFunction.Pass start(Spool chunk, OperatorContext context);
  }

  private final int width;
  private final List<SortColumn> partition;
  private final List<SortColumn> order;
  private final List<Call> calls = new ArrayList<>();
  private final List<Type> types;
  private final boolean givesText;
  private final Operator keyedInput;
  private final List<Type> keyedTypes;
  private final List<Expr> withArguments;
  private final Plan.Window.@Nullable RankLimit limit;

  public WindowOperator(
      Plan.Window plan,
      Operator input,
      FunctionDefinitions<WindowFunction> functions,
      FunctionDefinitions<Aggregator> aggregates) {
    width = plan.input().columns().size();
    ProjectionBuilder keyed = ProjectionBuilder.extending(plan.input().types());
    partition =
        SortColumn.of(
            plan.partition().stream().map(key -> new SortKey(key, false, false)).toList(), keyed);
    order = SortColumn.of(plan.order(), keyed);
    keyedInput = new ProjectOperator(input, keyed.expressions());
    keyedTypes = keyed.types();
    limit = plan.limit();
    // Arguments are computed after the sort, so that it has less to carry.
    ProjectionBuilder columns = ProjectionBuilder.extending(keyed.types());
    for (WindowCall window : plan.calls()) {
      WindowFunction function =
          functions.names().contains(window.call().function())
              ? functions.implement(unqualified(window.call()))
              : new FramedAggregate(
                  window, aggregates.implement(withoutNulls(window)), !plan.order().isEmpty());
      Function<WindowFunction.Input, WindowFunction.Pass> passes = function.prepare(columns);
      Function<Spool, Function<WindowPage, WindowFrames>> frames =
          WindowFrames.finder(window, plan.order(), columns);
      calls.add(
          (chunk, context) ->
              passes.apply(
                  new WindowFunction.Input(
                      chunk, frames.apply(chunk), window.ignoreNulls(), context)));
    }
    types = columns.types();
    givesText = plan.calls().stream().anyMatch(each -> each.call().type().layout() == Layout.BYTES);
    withArguments = columns.expressions();
  }

  private static AggregateCall unqualified(AggregateCall call) {
    if (call.distinct() || call.isFiltered() || !call.order().isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          call.function() + " takes no DISTINCT, FILTER or ORDER BY of its own");
    }
    return call;
  }

  /** IGNORE NULLS, which matters to {@code first} and {@code last}, as a filter. */
  private static AggregateCall withoutNulls(WindowCall window) {
    AggregateCall call = window.call();
    if (!window.ignoreNulls() || call.arguments().isEmpty()) {
      return call;
    }
    Expr filter =
        Expr.allOf(List.of(call.filter(), new Expr.Not(new Expr.IsNull(call.arguments().get(0)))));
    return new AggregateCall(
        call.metadata(), call.arguments(), call.distinct(), filter, call.order(), call.type());
  }

  @Override
  public OperatorOutput open(OperatorContext context) {
    if (partition.isEmpty() && !dropsRows()) {
      return OperatorOutput.of(compute(keyedInput, context));
    }
    WindowBuckets division = new WindowBuckets(keyedTypes, partition, context);
    PipelineWorkers.drain(
        keyedInput.open(context), context, worker -> filtered(division.sink(), context));
    List<Operator> buckets = division.finish();
    return OperatorOutput.of(
        buckets.size(), context.threads(), split -> compute(buckets.get(split), context));
  }

  private boolean dropsRows() {
    return limit != null && limit.most() <= TopRanksFilter.MOST_RANKS && !order.isEmpty();
  }

  private PipelineWorkers.Sink filtered(PipelineWorkers.Sink sink, OperatorContext context) {
    return limit != null && dropsRows()
        ? new TopRanksFilter(keyedTypes, partition, order.get(0), limit, sink, context)
        : sink;
  }

  /** The results for some whole partitions. */
  private OperatorOutput.Reader compute(Operator rows, OperatorContext context) {
    List<SortColumn> keys = Stream.concat(partition.stream(), order.stream()).toList();
    Operator sorted =
        keys.isEmpty() ? rows : new SortOperator(rows, keyedTypes, keys, Plan.Limit.ALL);
    OperatorContext below = context.stoppableChild();
    OperatorOutput.Reader inOrder =
        OrderedReader.ofAll(new ProjectOperator(sorted, withArguments).open(below), below);
    Results results =
        new Results(new PartitionChunkReader(inOrder, types, partition, order), context);
    return () -> {
      Batch batch = results.next();
      if (batch == null) {
        below.close();
      }
      return batch;
    };
  }

  private final class Results implements OperatorOutput.Reader {
    private final PartitionChunkReader chunks;
    private final OperatorContext context;
    private OperatorOutput.Reader chunkResults = () -> null;
    private OperatorOutput.Reader pieces = () -> null;

    Results(PartitionChunkReader chunks, OperatorContext context) {
      this.chunks = chunks;
      this.context = context;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = pieces.next();
      if (batch != null) {
        return batch;
      }
      batch = nextPage();
      if (batch == null || !givesText) {
        return batch;
      }
      // A result such as string_agg's may be longer than any row, and repeat for each.
      int[] rows = Vectors.identity(batch.size());
      if (Batches.rowsThatFit(batch, rows, 0, batch.size()) == batch.size()) {
        return batch;
      }
      pieces = BatchReaders.selected(batch, rows, 0, batch.size(), batch.size());
      return pieces.next();
    }

    private @Nullable Batch nextPage() {
      Batch batch = chunkResults.next();
      if (batch == null) {
        chunkResults = () -> null;
        chunkResults = nextChunk(context.child());
        batch = chunkResults.next();
      }
      return batch;
    }

    /**
     * How many rows to compute at once, given that any of them may get the chunk's longest text as
     * its result.
     */
    private int rowsAtOnce(Spool chunk) {
      RowSizeBound bound = new RowSizeBound(types.size());
      long longest = 0;
      for (int page = 0; givesText && page < chunk.pageCount(); page++) {
        context.check();
        longest = Math.max(longest, bound.of(chunk.page(page)));
      }
      return Batch.rowsThatFit(longest, Integer.MAX_VALUE);
    }

    private OperatorOutput.Reader nextChunk(OperatorContext own) {
      Spool chunk = chunks.next(own);
      WindowPage.Reader pages = new WindowPage.Reader(chunk, rowsAtOnce(chunk), own.cancellation());
      List<WindowFunction.Pass> passes =
          calls.stream().map(call -> call.start(chunk, own)).toList();
      return () -> {
        WindowPage page = pages.next();
        if (page == null) {
          own.close();
          return null;
        }
        List<Vector> columns = new ArrayList<>(page.rows().columns().subList(0, width));
        passes.forEach(pass -> columns.add(pass.compute(page)));
        return new Batch(columns, page.size());
      };
    }
  }
}
