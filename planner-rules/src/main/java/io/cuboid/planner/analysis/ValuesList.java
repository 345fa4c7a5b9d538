package io.cuboid.planner.analysis;

import io.cuboid.planner.algebra.Comparisons;
import io.cuboid.planner.binding.CallResolver;
import io.cuboid.planner.binding.Term;
import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The rows of a VALUES whose cells read no column. However long, it is never shown to Calcite. */
public record ValuesList(List<List<Term>> rows, SqlParserPos position) {
  /** The rows with each column in the type that its cells have in common. */
  Plan plan(CallResolver binder) {
    return Positions.at(
        position,
        () -> {
          List<Column> columns = new ArrayList<>();
          for (int column = 0; column < rows.get(0).size(); column++) {
            int field = column;
            List<Expr> cells = rows.stream().map(row -> binder.value(row.get(field))).toList();
            columns.add(new Column("col" + column, Comparisons.resultType(cells, "VALUES")));
          }
          return plan(binder, columns);
        });
  }

  /** The rows with each cell cast by itself. */
  public Plan plan(CallResolver binder, List<Column> columns) {
    List<List<Expr>> values = new ArrayList<>(rows.size());
    for (List<Term> row : rows) {
      List<Expr> cells = new ArrayList<>(row.size());
      for (Term cell : row) {
        cells.add(binder.folding().cast(binder.value(cell), columns.get(cells.size()).type()));
      }
      values.add(cells);
    }
    return new Plan.Rows(columns, values);
  }
}
