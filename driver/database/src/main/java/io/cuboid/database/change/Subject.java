package io.cuboid.database.change;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.database.command.Context;
import io.cuboid.database.command.Target;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.TargetRows;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The stored rows that a statement works on, and the ways to query them. */
record Subject(StoredTable table, Context context) {
  static Subject named(QualifiedName name, Context context) {
    Schemas schemas = context.schemas();
    String found = new Target(ObjectKind.TABLE, name, schemas).require();
    return new Subject(schemas.definitions().tables().storedTable(found).orElseThrow(), context);
  }

  String name() {
    return table.name();
  }

  List<Column> columns() {
    return table.columns();
  }

  List<Integer> fields() {
    return IntStream.range(0, columns().size()).boxed().toList();
  }

  /** The same rows with their ids as a last column, under a name that no other column has. */
  Subject withRowIds() {
    String name = "$row";
    while (Names.find(name, names()).isPresent()) {
      name += "$";
    }
    return new Subject(table.withRowIds(name), context);
  }

  int lastField() {
    return columns().size() - 1;
  }

  Plan scan(List<Integer> fields) {
    return new Plan.Scan(table, fields, Hints.NONE);
  }

  TargetRows.Value value(int field) {
    return TargetRows.Value.column(columns().get(field).name());
  }

  /** Values of the chosen rows, converted to {@code types}. Subqueries see the tables as stored. */
  PreparedQuery select(TargetRows rows, List<TargetRows.Value> values, List<Column> types) {
    return context
        .schemas()
        .changing(table)
        .planner()
        .prepare(rows.select(values, Schemas.CHANGING), types);
  }

  /** The ids of the chosen rows. */
  PreparedQuery selectIds(TargetRows rows) {
    Subject identified = withRowIds();
    int id = identified.lastField();
    return identified.select(
        rows, List.of(identified.value(id)), List.of(identified.columns().get(id)));
  }

  /** The positions of columns, none of which may be named twice. */
  List<Integer> fields(List<Name> named) {
    List<String> names = names();
    List<Integer> fields = new ArrayList<>();
    for (Name name : named) {
      int field = Names.find(name.text(), names).map(names::indexOf).orElse(-1);
      if (field < 0) {
        throw name.error(
            SqlState.UNKNOWN_COLUMN,
            "Table '%s' has no column '%s'%s"
                .formatted(name(), name.text(), Names.suggestion(name.text(), names)));
      }
      if (fields.contains(field)) {
        throw name.error(SqlState.AMBIGUOUS_NAME, "Column '" + name.text() + "' is named twice");
      }
      fields.add(field);
    }
    return fields;
  }

  List<String> names() {
    return columns().stream().map(Column::name).toList();
  }
}
