package io.cuboid.planner.analysis;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A column without values, as in a file with only a header, is a bare NULL to one query, and so
 * takes whatever type the query needs. If nothing asks for a type, it leaves the query as text.
 */
final class UntypedColumns {
  private boolean keptAsText;
  private boolean found;

  void keepAsText() {
    keptAsText = true;
  }

  /** Takes the rows of a table, with some or all of its columns. */
  Plan asNulls(Table table, Plan rows) {
    Set<String> untyped =
        IntStream.range(0, table.columns().size())
            .filter(table::isUntyped)
            .mapToObj(field -> table.columns().get(field).name())
            .collect(Collectors.toSet());
    if (keptAsText || untyped.isEmpty()) {
      return rows;
    }
    found = true;
    List<String> names = rows.columns().stream().map(Column::name).toList();
    List<Expr> values = Expr.columnsOf(rows.types());
    return new Plan.Project(
        rows,
        IntStream.range(0, names.size())
            .mapToObj(at -> untyped.contains(names.get(at)) ? Literals.NULL : values.get(at))
            .toList(),
        names);
  }

  Type inResult(Type type) {
    return found && type.equals(Type.NULL) ? Type.VARCHAR : type;
  }
}
