package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.Barrier;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.AggregateCall;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.Table;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One fact of a cube. Its dimensions and calls are expressions of its star, and the maps go by the
 * positions of the cube's columns.
 *
 * @param join how its groups meet those of the facts before it
 * @param measures each over the values of {@code calls}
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

  /** The columns of its star. */
  public List<Expr> columns() {
    return Expr.columnsOf(plans().flatMap(plan -> plan.types().stream()).toList());
  }

  /** Whether it has all of some dimensions. */
  public boolean has(BitSet columns) {
    return columns.stream().allMatch(dimensions::containsKey);
  }

  /** An expression over dimensions as one of the star, with NULL for each that the fact lacks. */
  public Expr rewrite(Expr value) {
    return value instanceof Expr.ColumnRef column
        ? dimensions.getOrDefault(column.index(), new Expr.Literal(null, value.type()))
        : value.mapOperands(this::rewrite);
  }

  /** The table of each scan that its rows come from. */
  public List<Table> tables() {
    return plans()
        .flatMap(Plan::walk)
        .filter(Plan.Scan.class::isInstance)
        .map(scan -> ((Plan.Scan) scan).table())
        .toList();
  }

  /** Whether a row policy on one of its tables applies. */
  public boolean readsUnderPolicy() {
    return star.conditions().anyMatch(Barrier::is) || plans().anyMatch(Barrier::isIn);
  }

  /** The rows that it gains when a table gains some, if that leaves its other rows as they are. */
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
