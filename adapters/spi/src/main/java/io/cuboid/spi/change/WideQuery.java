package io.cuboid.spi.change;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.Map;

/**
 * A wide table's definition with its names resolved. Expressions read the columns of all its
 * tables, end to end.
 *
 * @param tables the main fact first
 * @param partition as it was typed, or empty
 * @param options as typed, by lower-case name
 * @param problems what has been found wrong with it so far
 */
public record WideQuery(
    String name,
    List<JoinedTable> tables,
    List<Expr> values,
    List<String> names,
    String partition,
    Map<String, String> options,
    List<String> problems) {
  /** A table with all its columns, the first of which is at {@code offset}. */
  public record JoinedTable(String alias, Plan.Scan scan, int offset, List<JoinKey> on) {}

  /** A column of a linked table, and the column of an earlier one that it equals. */
  public record JoinKey(int own, int partner) {}

  public JoinedTable tableOf(int column) {
    return tables.stream()
        .filter(table -> table.offset <= column)
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  public Column column(int column) {
    JoinedTable table = tableOf(column);
    return table.scan.columns().get(column - table.offset);
  }

  /** With its table's alias. */
  public String label(int column) {
    return tableOf(column).alias + "." + column(column).name();
  }
}
