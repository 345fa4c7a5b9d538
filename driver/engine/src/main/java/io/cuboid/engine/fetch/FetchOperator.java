package io.cuboid.engine.fetch;

import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.pipeline.OrderedReader;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.KeySet;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.ScanListener;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows that a source computes. */
public final class FetchOperator implements Operator {
  private final Plan.Fetch plan;
  private final ScanListener watcher;
  private final List<UnaryOperator<ScanHandle>> refinements = new ArrayList<>();
  private Plan accepted;
  private ScanHandle handle;
  private int keysSent;
  private OperatorOutput.@Nullable Reader started;

  FetchOperator(Plan.Fetch plan, ScanListener watcher) {
    this.plan = plan;
    this.watcher = watcher;
    accepted = plan.accepted();
    handle = plan.handle();
  }

  @Override
  public synchronized OperatorOutput open(OperatorContext context) {
    return started == null ? read(context) : OperatorOutput.of(started);
  }

  /** Sends the request now. The rows are buffered until {@link #open}. */
  synchronized void start(OperatorContext context) {
    started = OrderedReader.inBackground(read(context), context);
  }

  /** Applies a dynamic filter as an IN list on a column, if the source accepts that. */
  synchronized void narrow(int column, List<Expr.Literal> values) {
    Plan narrower = among(accepted, column, values);
    if (started == null
        && Source.of(plan.scan().table()).offer(narrower) instanceof PushdownResult.Exact exact) {
      accepted = narrower;
      handle = exact.handle();
      keysSent += values.size();
    }
  }

  /** Applies a dynamic filter as a set of keys, and returns whether the source took it. */
  synchronized boolean narrow(int column, KeySet keys) {
    if (started != null || plan.handle().withKeyFilter(column, keys).isEmpty()) {
      return false;
    }
    refinements.add(wider -> wider.withKeyFilter(column, keys).orElse(wider));
    keysSent += (int) keys.size();
    return true;
  }

  /** Asks the source to start with a column's least or greatest values. */
  synchronized void startWith(int column, boolean greatest) {
    refinements.add(scan -> scan.startingWith(column, greatest));
  }

  synchronized int keysSent() {
    return keysSent;
  }

  private OperatorOutput read(OperatorContext context) {
    context.check();
    ScanHandle narrowest = handle;
    for (UnaryOperator<ScanHandle> refinement : refinements) {
      narrowest = refinement.apply(narrowest);
    }
    int batchRows = Batch.rowsThatFit(Batch.fixedBytes(accepted.types()), context.batchRows());
    Splits opened =
        narrowest.open(new ScanContext(context.evaluator(), batchRows, context.cancellation()));
    context.onClose(opened::close);
    Splits splits = watcher.watch(accepted, opened);
    int workers = plan.scan().hints().parallel().orElse(context.threads());
    return splits.count() == 0
        ? OperatorOutput.empty()
        : new OperatorOutput(splits.count(), workers, splits::cursor);
  }

  /**
   * The plan with an IN filter, placed beneath a final projection or aggregation, where sources
   * expect filters.
   */
  private static Plan among(Plan plan, int column, List<Expr.Literal> values) {
    List<Expr> outputs =
        plan instanceof Plan.Project project
            ? project.expressions()
            : plan instanceof Plan.Aggregate aggregate ? aggregate.keys() : List.of();
    return column < outputs.size()
        ? plan.mapInputs(input -> input.filtered(List.of(new Expr.In(outputs.get(column), values))))
        : plan.filtered(List.of(new Expr.In(Expr.columnsOf(plan.types()).get(column), values)));
  }
}
