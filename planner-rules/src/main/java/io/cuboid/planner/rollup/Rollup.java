package io.cuboid.planner.rollup;

import io.cuboid.planner.catalog.Model;
import io.cuboid.planner.cube.Cube;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import java.util.List;

/**
 * A rollup, bound to its cube or table. As a table it has its keys, the measures that it holds,
 * {@code grouping__id} and {@code group_id}.
 *
 * @param cube for a rollup on a table, that table as a cube
 * @param keys expressions over the cube's dimensions
 * @param measures the cube's columns that it holds
 * @param groupingColumns {@code grouping__id} and {@code group_id}, as expressions over the index
 *     of a row's grouping set
 */
public record Rollup(
    String name,
    Cube cube,
    List<Column> columns,
    List<Expr> keys,
    List<SummaryTable> summaries,
    List<Integer> measures,
    List<Expr> groupingColumns)
    implements Model {
  @Override
  public String qualifiedName() {
    return "main." + name;
  }

  @Override
  public void requireAllFacts() {
    cube.requireAllFacts();
  }

  /** This rollup with its cube as one user may see it. */
  public Rollup over(Cube seen) {
    return new Rollup(name, seen, columns, keys, summaries, measures, groupingColumns);
  }

  /** The measures of its facts that cannot be merged from partial aggregates, such as a median. */
  public List<String> measuresLeftOut() {
    return summaries.stream()
        .flatMap(summary -> summary.fact().measures().keySet().stream())
        .filter(measure -> !measures.contains(measure))
        .map(cube::nameOf)
        .toList();
  }
}
