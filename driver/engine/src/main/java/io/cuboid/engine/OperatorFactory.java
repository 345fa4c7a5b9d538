package io.cuboid.engine;

import io.cuboid.engine.aggregate.AggregateOperator;
import io.cuboid.engine.aggregate.GroupingSetsOperator;
import io.cuboid.engine.fetch.DynamicFilter;
import io.cuboid.engine.fetch.FetchOperators;
import io.cuboid.engine.join.JoinOperator;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorMetrics;
import io.cuboid.engine.pipeline.SharedResult;
import io.cuboid.engine.sort.SortOperator;
import io.cuboid.engine.stream.FilterOperator;
import io.cuboid.engine.stream.LimitOperator;
import io.cuboid.engine.stream.ProjectOperator;
import io.cuboid.engine.stream.RowsOperator;
import io.cuboid.engine.stream.UnionOperator;
import io.cuboid.engine.window.WindowOperator;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.ScanListener;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Turns each node of a plan into its operator for one run, and keeps each operator's metrics. */
final class OperatorFactory {
  private final EngineFunctions functions;
  private final Map<Plan, OperatorMetrics> metricsByNode =
      Collections.synchronizedMap(new IdentityHashMap<>());

  private final FetchOperators fetches;
  private final Map<Plan.Shared, SharedResult> sharedResults = new HashMap<>();
  private final OperatorContext query;

  OperatorFactory(EngineFunctions functions, OperatorContext query, ScanListener watcher) {
    this.functions = functions;
    this.query = query;
    fetches = new FetchOperators(watcher);
  }

  FetchOperators fetches() {
    return fetches;
  }

  OperatorMetrics metricsOf(Plan node) {
    return metricsByNode.computeIfAbsent(node, unused -> new OperatorMetrics());
  }

  Operator of(Plan plan) {
    return of(plan, Plan.Limit.ALL);
  }

  /** The operator of a node of which only the first {@code wanted} rows will be read. */
  private Operator of(Plan plan, long wanted) {
    return metricsOf(plan).measure(create(plan, wanted));
  }

  private Operator create(Plan plan, long wanted) {
    if (plan instanceof Plan.Fetch fetch) {
      return fetches.of(fetch);
    } else if (plan instanceof Plan.Rows rows) {
      return new RowsOperator(rows);
    } else if (plan instanceof Plan.Shared shared) {
      return resultOf(shared).newReader();
    } else if (plan instanceof Plan.Filter filter) {
      return new FilterOperator(of(filter.input()), filter.condition());
    } else if (plan instanceof Plan.Project project) {
      return new ProjectOperator(of(project.input(), wanted), project.expressions());
    } else if (plan instanceof Plan.Limit limit) {
      long count = Math.min(limit.count(), wanted);
      long end = limit.offset() + Math.min(count, Plan.Limit.ALL - limit.offset());
      Operator input = of(limit.input(), end);
      return limit.offset() == 0 && limit.count() == Plan.Limit.ALL
          ? input
          : new LimitOperator(input, limit.offset(), count);
    } else if (plan instanceof Plan.UnionAll union) {
      return new UnionOperator(union.inputs().stream().map(this::of).toList());
    } else if (plan instanceof Plan.Sort sort) {
      if (wanted != Plan.Limit.ALL && !sort.keys().isEmpty()) {
        fetches.startWithBest(sort.input(), sort.keys().get(0));
      }
      return SortOperator.of(sort, of(sort.input()), wanted);
    } else if (plan instanceof Plan.Join join) {
      return new JoinOperator(
          join,
          of(join.left()),
          of(join.right()),
          DynamicFilter.toLeft(join, fetches),
          DynamicFilter.toRight(join, fetches));
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return new AggregateOperator(
          aggregate, of(aggregate.input()), functions.aggregates(), wanted);
    } else if (plan instanceof Plan.GroupingSets sets) {
      return new GroupingSetsOperator(sets, of(sets.input()), functions.aggregates());
    } else if (plan instanceof Plan.Window window) {
      return new WindowOperator(
          window, of(window.input()), functions.windows(), functions.aggregates());
    }
    throw new IllegalArgumentException("A scan must be offered to its source before it can run");
  }

  private SharedResult resultOf(Plan.Shared shared) {
    SharedResult result = sharedResults.get(shared);
    if (result == null) {
      result = new SharedResult(of(shared.input()), shared.types(), query.child());
      sharedResults.put(shared, result);
    }
    return result;
  }
}
