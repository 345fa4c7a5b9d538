package io.cuboid.planner.cube;

import io.cuboid.planner.binding.Literals;
import io.cuboid.planner.fact.Probe;
import io.cuboid.planner.rules.Plans;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.SortKey;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A limit on a cube's rows, with the filters and the order beneath it. The rows are chosen while
 * the query is planned, so that time metrics are computed for those alone.
 *
 * @param columns the limit's, as expressions of the scan like the rest
 */
record Preview(
    Plan.Scan scan, List<Expr> columns, List<Expr> filters, List<SortKey> order, Plan.Limit limit) {
  /** More rows than these are not listed in a plan. */
  private static final int MAX_ROWS = 10_000;

  /** Nothing unless the limit is small, and has time metrics that do not decide its rows. */
  static Optional<Preview> of(Plan.Limit limit) {
    return Optional.of(limit.input())
        .filter(input -> limit.count() <= MAX_ROWS)
        .flatMap(input -> below(input, limit))
        .filter(Preview::savesWork);
  }

  private static Optional<Preview> below(Plan node, Plan.Limit limit) {
    if (node instanceof Plan.Scan scan && scan.table() instanceof Cube) {
      return Optional.of(new Preview(scan, Plans.columns(scan), List.of(), List.of(), limit));
    }
    return node instanceof Plan.Project || node instanceof Plan.Filter || node instanceof Plan.Sort
        ? below(node.inputs().get(0), limit)
            .filter(found -> Plans.expressions(node).stream().allMatch(Expr::isDeterministic))
            .map(found -> found.through(node))
        : Optional.empty();
  }

  private Preview through(Plan node) {
    UnaryOperator<Expr> overScan = value -> value.substitute(columns::get);
    List<Expr> values = Plans.map(Plans.expressions(node), overScan);
    return new Preview(
        scan,
        node instanceof Plan.Project ? values : columns,
        node instanceof Plan.Filter ? Plans.concat(filters, values) : filters,
        node instanceof Plan.Sort sort
            ? sort.keys().stream().map(key -> key.map(overScan)).toList()
            : order,
        limit);
  }

  private boolean savesWork() {
    BitSet deciding =
        Plans.read(Plans.concat(filters, order.stream().map(SortKey::value).toList()));
    return deciding.stream().noneMatch(this::isOfTime)
        && Plans.read(columns).stream().anyMatch(this::isOfTime);
  }

  private boolean isOfTime(int column) {
    Cube cube = (Cube) scan.table();
    return cube.column(scan.fields().get(column)).walk().anyMatch(CubeFunctions::isOfTime);
  }

  /**
   * Lists the chosen ones of some rows, with their positions as a last column.
   *
   * @param fields the scan's columns, over the rows
   * @param day the rows' time. Where any rows will do, the earliest have the least behind them
   */
  Plan choose(Plan rows, List<Expr> fields, List<Expr> day, Probe probe) {
    UnaryOperator<Expr> overRows = value -> value.substitute(fields::get);
    List<SortKey> keys =
        order.isEmpty()
            ? day.stream().map(value -> new SortKey(value, false, false)).toList()
            : order.stream().map(key -> key.map(overRows)).toList();
    Plan passing = Plans.filter(rows, Plans.map(filters, overRows));
    Plan.Rows chosen =
        probe.listed(
            new Plan.Limit(
                keys.isEmpty() ? passing : new Plan.Sort(passing, keys),
                limit.offset(),
                limit.count()));
    List<List<Expr>> numbered = new ArrayList<>();
    chosen
        .rows()
        .forEach(
            row -> numbered.add(Plans.concat(row, List.of(Literals.integer(numbered.size())))));
    return new Plan.Rows(
        Plans.concat(chosen.columns(), List.of(new Column("position", Type.INTEGER))), numbered);
  }
}
