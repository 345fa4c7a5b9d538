package io.cuboid.database.statement.dml;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.TableWriter;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.maintenance.Compaction;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Writes a plan's rows to a table, in the table's order if it has one. */
public final class TableLoader {
  private TableLoader() {}

  /**
   * Loads a user's rows, whose columns go to the table's {@code fields}; the others get NULL.
   *
   * @return how many there were
   */
  public static long load(
      Plan rows, List<Integer> fields, StoredTable table, StatementContext context) {
    TableWriter writer = context.transaction().append(table.name());
    context.checkStorable(rows);
    List<Type> types = rows.types();
    List<Expr> values = new ArrayList<>();
    for (Column column : table.columns()) {
      int from = fields.indexOf(values.size());
      values.add(
          from < 0
              ? new Expr.Literal(null, column.type())
              : new Expr.ColumnRef(from, types.get(from)).as(column.type()));
    }
    List<String> names = table.columns().stream().map(Column::name).toList();
    try {
      Plan whole = new Plan.Project(context.offerQuery(rows), values, names);
      return context.forEachBatch(Compaction.inTableOrder(whole, table), writer::write);
    } catch (CuboidException e) {
      List<Column> targets = fields.stream().map(table.columns()::get).toList();
      throw new BadRowFinder(targets, table.name(), context).explain(e, rows);
    }
  }
}
