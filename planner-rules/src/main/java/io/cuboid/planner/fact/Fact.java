package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A bound fact of a cube: its fact table ({@code center}) and the joins around it. Dimensions and
 * aggregate calls are expressions over the star join's columns. Both maps are keyed by the cube's
 * column index.
 *
 * @param join how its groups are joined to those of the cube's earlier facts
 * @param measures expressions whose column {@code i} is the result of call {@code i}
 * @param repeatable whether the same data always gives the same rows
 */
public record Fact(
    String name,
    Plan.Join.Kind join,
    Plan center,
    StarJoin star,
    Map<Integer, Expr> dimensions,
    List<AggregateCall> calls,
    Map<Integer, Expr> measures,
    boolean repeatable) {
  /** A table as a fact, whose dimensions are its columns. */
  public static Fact of(Plan.Scan scan) {
    Map<Integer, Expr> columns = new TreeMap<>();
    Plans.columns(scan).forEach(column -> columns.put(columns.size(), column));
    return new Fact(
        scan.table().qualifiedName(),
        Plan.Join.Kind.FULL,
        scan,
        StarJoin.empty(columns.size()),
        columns,
        List.of(),
        Map.of(),
        true);
  }

  /** A reference to each column of the star join. */
  public List<Expr> columns() {
    return Expr.columnsOf(plans().flatMap(plan -> plan.types().stream()).toList());
  }

  /** Whether the fact has every one of these dimensions of its cube. */
  public boolean has(BitSet columns) {
    return columns.stream().allMatch(dimensions::containsKey);
  }

  /**
   * Rewrites an expression over the cube's dimensions as one over the star join, with NULL for a
   * dimension that the fact lacks.
   */
  public Expr rewrite(Expr value) {
    return value instanceof Expr.ColumnRef column
        ? dimensions.getOrDefault(column.index(), new Expr.Literal(null, value.type()))
        : value.mapOperands(this::rewrite);
  }

  /** The tables that it scans, once for each scan. */
  public List<Table> tables() {
    return plans()
        .flatMap(Plan::walk)
        .filter(Plan.Scan.class::isInstance)
        .map(scan -> ((Plan.Scan) scan).table())
        .toList();
  }

  /** Whether a row policy on one of its tables applies. */
  public boolean readsUnderPolicy() {
    return star.conditions().anyMatch(RowPolicyBarrier::is)
        || plans().anyMatch(RowPolicyBarrier::isIn);
  }

  /**
   * The fact over only the rows {@code added} to {@code table}, for an incremental refresh. Empty
   * if adding them could also change the fact's existing rows.
   */
  public Optional<Fact> delta(Table table, Table added) {
    if (Collections.frequency(tables(), table) != 1
        || StarJoinView.onScans(center, scan -> scan.table().equals(table)).isEmpty()) {
      return Optional.empty();
    }
    Plan rows =
        center.mapScans(
            scan ->
                scan.table().equals(table)
                    ? new Plan.Scan(added, scan.fields(), scan.hints())
                    : scan);
    return Optional.of(new Fact(name, join, rows, star, dimensions, calls, measures, repeatable));
  }

  private Stream<Plan> plans() {
    return Stream.concat(Stream.of(center), star.links().stream().map(StarJoin.Link::table));
  }
}
