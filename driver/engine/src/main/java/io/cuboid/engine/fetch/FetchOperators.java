package io.cuboid.engine.fetch;

import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.ScanListener;
import io.cuboid.spi.source.Source;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The {@link FetchOperator}s of one run, by their plan node. */
public final class FetchOperators {
  private final Map<Plan, FetchOperator> operators =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final ScanListener watcher;

  public FetchOperators(ScanListener watcher) {
    this.watcher = watcher;
  }

  public FetchOperator of(Plan.Fetch fetch) {
    return operators.computeIfAbsent(fetch, unused -> new FetchOperator(fetch, watcher));
  }

  /**
   * Starts the aggregations of different sources at once, since each takes long and returns few
   * rows. Scans of plain rows start only when read, by which time a dynamic filter may have
   * narrowed them.
   */
  public void startAggregations(Plan plan, OperatorContext context) {
    List<Plan.Fetch> slow =
        plan.walk()
            .filter(Plan.Fetch.class::isInstance)
            .map(Plan.Fetch.class::cast)
            .filter(fetch -> fetch.accepted().walk().anyMatch(Plan.Aggregate.class::isInstance))
            .toList();
    if (slow.stream().map(fetch -> Source.of(fetch.scan().table())).distinct().count() > 1) {
      // A fetch in a shared query comes once for each mention.
      slow.stream()
          .map(this::of)
          .distinct()
          .forEach(fetch -> fetch.start(context.stoppableChild()));
    }
  }

  /**
   * Has the scan that gives a top-N its first key start with the rows that are likeliest to win.
   */
  public void startWithBest(Plan plan, SortKey key) {
    if (!(key.value() instanceof Expr.ColumnRef column)) {
      return;
    }
    if (plan instanceof Plan.Fetch fetch) {
      of(fetch).startWith(column.index(), key.descending());
    } else if (plan instanceof Plan.Project project) {
      startWithBest(project.input(), key.map(unused -> project.expressions().get(column.index())));
    } else if (plan instanceof Plan.Join join && column.index() < join.left().columns().size()) {
      startWithBest(join.left(), key);
    }
  }

  /** How many join keys a node's source was sent. */
  public int keysSent(Plan node) {
    FetchOperator operator = operators.get(node);
    return operator == null ? 0 : operator.keysSent();
  }
}
