package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How a query reads a column without values, as in a file that has only a header. */
enum UntypedColumns {
  /** As a bare NULL, which takes whatever type the query needs. */
  AS_NULLS,
  /** As text: a definition must go on reading the column once it has values. */
  AS_TEXT;

  /** Takes the rows of a table, with some or all of its columns. */
  Plan apply(Table table, Plan rows) {
    Set<String> untyped =
        IntStream.range(0, table.columns().size())
            .filter(table::isUntyped)
            .mapToObj(field -> table.columns().get(field).name())
            .collect(Collectors.toSet());
    if (this == AS_TEXT || untyped.isEmpty()) {
      return rows;
    }
    List<String> names = Plans.names(rows);
    List<Expr> values = Plans.columns(rows);
    return new Plan.Project(
        rows,
        IntStream.range(0, names.size())
            .mapToObj(at -> untyped.contains(names.get(at)) ? Literals.NULL : values.get(at))
            .toList(),
        names);
  }
}
