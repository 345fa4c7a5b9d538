package io.cuboid.database.statement.dml;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.TableWriter;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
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
      Plan rows,
      List<Integer> fields,
      StoredTable table,
      TableWriter writer,
      StatementContext context) {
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
      return context.forEachBatch(inOrder(whole, table), writer::write);
    } catch (CuboidException e) {
      List<Column> targets = fields.stream().map(table.columns()::get).toList();
      throw new BadRowFinder(targets, table.name(), context).explain(e, rows);
    }
  }

  /** Rows whose first columns are the table's, sorted as the table asks. */
  public static Plan inOrder(Plan rows, StoredTable table) {
    List<Expr> columns = Expr.columnsOf(rows.types());
    List<SortKey> keys =
        table.orderBy().stream()
            .map(field -> new SortKey(columns.get(field), false, false))
            .toList();
    return keys.isEmpty() ? rows : new Plan.Sort(rows, keys);
  }
}
