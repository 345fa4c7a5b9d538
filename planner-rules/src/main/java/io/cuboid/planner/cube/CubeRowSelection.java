package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The filters, order and small limit above a scan of a cube. If none reads a time metric they are
 * applied first, so that time metrics are computed only for the rows that remain.
 *
 * @param columns the output; like the filters and the order, it is over the scan's columns
 */
record CubeRowSelection(
    Plan.Scan scan,
    List<Expr> columns,
    List<Expr> filters,
    List<SortKey> order,
    Optional<Plan.Limit> limit) {
  /** The largest limit whose rows are fetched during planning and put into the plan as literals. */
  private static final int MAX_ROWS = 10_000;

  /** All the rows of a scan. */
  static CubeRowSelection of(Plan.Scan scan) {
    return new CubeRowSelection(scan, Plans.columns(scan), List.of(), List.of(), Optional.empty());
  }

  /** The selection that ends at a node, if applying it first spares a time metric some rows. */
  static Optional<CubeRowSelection> savingWork(Plan node) {
    Optional<CubeRowSelection> found =
        node instanceof Plan.Limit limit && limit.count() <= MAX_ROWS
            ? within(limit.input()).map(rows -> rows.limitedBy(limit))
            : Optional.of(node)
                .filter(Plan.Filter.class::isInstance)
                .flatMap(CubeRowSelection::within)
                .filter(rows -> rows.order.isEmpty());
    return found.filter(CubeRowSelection::savesWork);
  }

  private static Optional<CubeRowSelection> within(Plan node) {
    if (node instanceof Plan.Scan scan && scan.table() instanceof Cube) {
      return Optional.of(of(scan));
    }
    return node instanceof Plan.Project || node instanceof Plan.Filter || node instanceof Plan.Sort
        ? within(node.inputs().get(0))
            .filter(found -> Plans.expressions(node).stream().allMatch(Expr::isDeterministic))
            .map(found -> found.through(node))
        : Optional.empty();
  }

  private CubeRowSelection limitedBy(Plan.Limit node) {
    return new CubeRowSelection(scan, columns, filters, order, Optional.of(node));
  }

  private CubeRowSelection through(Plan node) {
    UnaryOperator<Expr> overScan = value -> value.substitute(columns::get);
    List<Expr> values = Plans.map(Plans.expressions(node), overScan);
    return new CubeRowSelection(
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
    return deciding.stream().noneMatch(this::isTimeMetric)
        && Plans.read(columns).stream().anyMatch(this::isTimeMetric);
  }

  private boolean isTimeMetric(int column) {
    Cube cube = (Cube) scan.table();
    return cube.column(scan.fields().get(column)).walk().anyMatch(CubeFunctions::isTimeMetric);
  }

  /**
   * Selects from {@code rows}, and then adds the time metrics. With a limit the rows are fetched
   * now, since every metric must see the same ones.
   *
   * @param fields the scan's columns, over the rows
   * @param day the time dimension. A limit without an order takes the earliest rows, whose metrics
   *     read the least history
   * @param addTimeMetrics joins the time metrics to the selected rows
   */
  Plan apply(
      Plan rows,
      List<Expr> fields,
      Stream<Expr> day,
      PlanningQueries queries,
      UnaryOperator<Plan> addTimeMetrics) {
    UnaryOperator<Expr> overRows = value -> value.substitute(fields::get);
    Plan passing = Plans.filter(rows, Plans.map(filters, overRows));
    if (limit.isEmpty()) {
      return addTimeMetrics.apply(passing);
    }
    List<SortKey> keys =
        order.isEmpty()
            ? day.map(value -> new SortKey(value, false, false)).toList()
            : order.stream().map(key -> key.map(overRows)).toList();
    Plan sorted = keys.isEmpty() ? passing : new Plan.Sort(passing, keys);
    List<List<Expr>> numbered = new ArrayList<>();
    for (List<Expr.Literal> row : queries.rows(limit.get().mapInputs(input -> sorted))) {
      numbered.add(Plans.concat(row, List.of(Literals.integer(numbered.size()))));
    }
    Plan chosen =
        new Plan.Rows(
            Plans.concat(rows.columns(), List.of(new Column("position", Type.INTEGER))), numbered);
    Expr position = new Expr.ColumnRef(Plans.width(rows), Type.INTEGER);
    return new Plan.Sort(
        addTimeMetrics.apply(chosen), List.of(new SortKey(position, false, false)));
  }
}
