package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Fallibility;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one scan of a {@link SharedTable} needs of it, as an optimized plan shows.
 *
 * @param conditions those of the filter on the scan, over all of the table's columns
 */
record SharedRead(Plan.Scan scan, List<Expr> conditions, Demand demand) {
  /**
   * What the operators above a node do with its rows.
   *
   * @param rowsWanted how many of the first rows are all that they use
   * @param mayStopEarly whether the rows stream into a LIMIT
   * @param joined whether there is a join on keys among them
   */
  record Demand(
      long rowsWanted, boolean mayStopEarly, boolean joined, List<JoinFilter> joinFilters) {
    static final Demand ALL_ROWS = new Demand(Plan.Limit.ALL, false, false, List.of());

    private Demand below(List<Expr> outputs) {
      List<JoinFilter> below =
          joinFilters.stream()
              .filter(
                  filter ->
                      filter.key() instanceof Expr.ColumnRef column
                          && column.index() < outputs.size())
              .map(
                  filter ->
                      new JoinFilter(
                          filter.key().substitute(outputs::get),
                          filter.keys(),
                          filter.distinctValues()))
              .toList();
      return new Demand(rowsWanted, mayStopEarly, joined, below);
    }

    private Demand withoutRowCount(boolean streams) {
      return new Demand(Plan.Limit.ALL, mayStopEarly && streams, joined, joinFilters);
    }
  }

  /**
   * A join that could hand a scan the keys of its other side, if the scan were not shared.
   *
   * @param keys that other side
   * @param distinctValues how many values {@code key} has without the filter
   */
  record JoinFilter(Expr key, Plan keys, double distinctValues) {}

  static List<SharedRead> allIn(Plan optimized, Statistics statistics) {
    List<SharedRead> reads = new ArrayList<>();
    collect(optimized, Demand.ALL_ROWS, statistics, reads);
    return reads;
  }

  /**
   * Whether each value of a query that is narrowed to all these reads is one that some read asks
   * for. If not, sharing could raise an error that inlining avoids.
   */
  static boolean wantEveryValue(List<SharedRead> reads) {
    Set<Expr> common = new HashSet<>(reads.get(0).conditions);
    reads.forEach(read -> common.retainAll(read.conditions));
    Set<Integer> wantedInAllRows = new HashSet<>();
    Set<Integer> wantedByAllReads = new HashSet<>(reads.get(0).scan.fields());
    for (SharedRead read : reads) {
      Plans.read(read.conditions).stream().forEach(wantedInAllRows::add);
      boolean narrows = read.conditions.stream().allMatch(Fallibility::cannotFail);
      if (narrows && common.containsAll(read.conditions)) {
        wantedInAllRows.addAll(read.scan.fields());
      }
      wantedByAllReads.retainAll(narrows ? read.scan.fields() : List.of());
    }
    wantedInAllRows.addAll(wantedByAllReads);
    return reads.stream().allMatch(read -> wantedInAllRows.containsAll(read.scan.fields()));
  }

  /** The table's query with only this read's rows and columns. */
  Plan inlined() {
    Plan query = ((SharedTable) scan.table()).query();
    return Plans.project(
        Plans.filter(query, conditions),
        scan.fields().stream().map(Plans.columns(query)::get).toList());
  }

  private static void collect(
      Plan node, Demand above, Statistics statistics, List<SharedRead> reads) {
    Plan rows = node instanceof Plan.Filter filter ? filter.input() : node;
    if (rows instanceof Plan.Scan scan && scan.table() instanceof SharedTable) {
      reads.add(
          node instanceof Plan.Filter filter
              ? new SharedRead(
                  scan,
                  filter.condition().renumber(scan.fields()::get).conjuncts(),
                  above.withoutRowCount(true))
              : new SharedRead(scan, List.of(), above));
    } else if (node instanceof Plan.Join join) {
      collect(join.left(), ofSide(join, true, above, statistics), statistics, reads);
      collect(join.right(), ofSide(join, false, above, statistics), statistics, reads);
    } else {
      Demand below = ofInputs(node, above);
      node.inputs().forEach(input -> collect(input, below, statistics, reads));
    }
  }

  private static Demand ofInputs(Plan node, Demand above) {
    if (node instanceof Plan.Project project) {
      return above.below(project.expressions());
    } else if (node instanceof Plan.Limit limit) {
      long end = limit.offset() + Math.min(limit.count(), Plan.Limit.ALL - limit.offset());
      return new Demand(
          end, above.mayStopEarly() || end < Plan.Limit.ALL, above.joined(), List.of());
    } else if (node instanceof Plan.Filter) {
      return above.withoutRowCount(true);
    } else if (node instanceof Plan.UnionAll) {
      return above;
    }
    List<Expr> keys = node instanceof Plan.Aggregate aggregate ? aggregate.keys() : List.of();
    return above.below(keys).withoutRowCount(false);
  }

  private static Demand ofSide(Plan.Join join, boolean left, Demand above, Statistics statistics) {
    Plan side = left ? join.left() : join.right();
    int start = left ? 0 : Plans.width(join.left());
    int end = start + Plans.width(side);
    List<JoinFilter> filters = new ArrayList<>();
    for (JoinFilter filter : above.joinFilters()) {
      BitSet read = filter.key().references();
      if (read.nextSetBit(0) >= start && read.length() <= end) {
        filters.add(
            new JoinFilter(
                Plans.shift(filter.key(), -start), filter.keys(), filter.distinctValues()));
      }
    }
    if (left ? filtersLeft(join) : join.leftFirst()) {
      for (Plan.Join.Key key : join.keys()) {
        Expr own = left ? key.left() : key.right();
        own = own instanceof Expr.Cast cast ? cast.operand() : own;
        filters.add(
            new JoinFilter(
                own, left ? join.right() : join.left(), statistics.values(side, own).count()));
      }
    }
    return new Demand(
        Plan.Limit.ALL,
        left && above.mayStopEarly(),
        above.joined() || !join.keys().isEmpty(),
        filters);
  }

  /** Whether the right side's keys can filter the left side's scans. */
  static boolean filtersLeft(Plan.Join join) {
    return !join.keys().isEmpty() && !join.kind().padsRight() && join.kind() != Plan.Join.Kind.ANTI;
  }
}
