package io.cuboid.wide.flink;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.wide.tree.JoinTree;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns of the table that a job fills: those that are selected, and then each part of the key
 * that is not among them.
 *
 * @param values over the joined row
 */
public record SinkSchema(List<Column> columns, List<Expr> values, List<String> key) {
  public static SinkSchema of(JoinTree tree) {
    List<Column> columns = new ArrayList<>(tree.columns());
    List<Expr> values = new ArrayList<>(tree.outputs());
    List<String> key = new ArrayList<>();
    for (Expr part : tree.key()) {
      if (!values.contains(part)) {
        columns.add(new Column("_key" + (key.size() + 1), part.type()));
        values.add(part);
      }
      key.add(columns.get(values.indexOf(part)).name());
    }
    return new SinkSchema(columns, values, key);
  }

  /** The key and then the selected columns, from the table itself. */
  public Plan keyed(JoinTree tree, Table table) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    Plan scan = new Plan.Scan(table, Hints.NONE);
    List<String> wanted = Stream.concat(key.stream(), tree.names().stream()).toList();
    if (!names.containsAll(wanted)) {
      throw SqlState.WRONG_STATE.error(
          table.qualifiedName() + " has lost some of its columns " + wanted);
    }
    return new Plan.Project(
        scan,
        wanted.stream().map(names::indexOf).map(Expr.columnsOf(scan.types())::get).toList(),
        wanted);
  }
}
