package io.cuboid.engine.fetch;

import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.ScanListener;
import io.cuboid.spi.source.Source;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The fetches of one run. */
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
   * Has several sources aggregate at the same time, since each takes long and then says little.
   * Plain rows wait for their turn, by which a join's keys may have narrowed them.
   */
  public void startAggregations(Plan plan, OperatorContext context) {
    List<Plan.Fetch> slow =
        plan.walk()
            .filter(Plan.Fetch.class::isInstance)
            .map(Plan.Fetch.class::cast)
            .filter(fetch -> fetch.accepted().walk().anyMatch(Plan.Aggregate.class::isInstance))
            .toList();
    if (slow.stream().map(fetch -> Source.of(fetch.scan().table())).distinct().count() > 1) {
      slow.forEach(fetch -> of(fetch).start(context.stoppableChild()));
    }
  }

  /** How many join keys a node's source was sent. */
  public int keysSent(Plan node) {
    FetchOperator operator = operators.get(node);
    return operator == null ? 0 : operator.keysSent();
  }
}
