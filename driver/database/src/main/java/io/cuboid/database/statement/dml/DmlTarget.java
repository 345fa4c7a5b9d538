package io.cuboid.database.statement.dml;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.StatementCatalog;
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
public record DmlTarget(StoredTable table, StatementContext context) {
  public static DmlTarget named(QualifiedName name, StatementContext context) {
    StatementCatalog catalog = context.catalog();
    String found = new ObjectReference(ObjectKind.TABLE, name, catalog).require();
    return new DmlTarget(catalog.definitions().tables().storedTable(found).orElseThrow(), context);
  }

  public String name() {
    return table.name();
  }

  List<Column> columns() {
    return table.columns();
  }

  public List<Integer> fields() {
    return IntStream.range(0, columns().size()).boxed().toList();
  }

  /** The same rows with their ids as a last column, under a name that no other column has. */
  DmlTarget withRowIds() {
    String name = "$row";
    while (Names.find(name, names()).isPresent()) {
      name += "$";
    }
    return new DmlTarget(table.withRowIds(name), context);
  }

  int lastField() {
    return columns().size() - 1;
  }

  public Plan scan(List<Integer> fields) {
    return new Plan.Scan(table, fields, Hints.NONE);
  }

  TargetRows.Value value(int field) {
    return TargetRows.Value.column(columns().get(field).name());
  }

  /** Values of the chosen rows, converted to {@code types}. Subqueries see the tables as stored. */
  PreparedQuery select(TargetRows rows, List<TargetRows.Value> values, List<Column> types) {
    return context
        .catalog()
        .changing(table)
        .planner()
        .prepare(rows.select(values, StatementCatalog.CHANGING), types);
  }

  /** The ids of the chosen rows. */
  PreparedQuery selectIds(TargetRows rows) {
    DmlTarget identified = withRowIds();
    int id = identified.lastField();
    return identified.select(
        rows, List.of(identified.value(id)), List.of(identified.columns().get(id)));
  }

  /** The positions of columns, none of which may be named twice. */
  public List<Integer> fields(List<Name> named) {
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

  public List<String> names() {
    return columns().stream().map(Column::name).toList();
  }
}
