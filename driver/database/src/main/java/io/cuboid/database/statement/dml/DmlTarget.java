package io.cuboid.database.statement.dml;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.Planner;
import io.cuboid.planner.algebra.Logic;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.TargetRows;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The table that a statement changes, and the queries that choose its rows. */
record DmlTarget(StoredTable table, ParsedStatement statement, StatementContext context) {
  static DmlTarget named(QualifiedName name, ParsedStatement statement, StatementContext context) {
    StatementCatalog catalog = context.catalog();
    String found = new ObjectReference(ObjectKind.TABLE, name, catalog).require();
    return new DmlTarget(
        catalog.definitions().tables().storedTable(found).orElseThrow(), statement, context);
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
  DmlTarget withRowIds() {
    String name = "$row";
    while (Names.find(name, names()).isPresent()) {
      name += "$";
    }
    return new DmlTarget(table.withRowIds(name), statement, context);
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
  StatementQuery select(
      String role, TargetRows rows, List<TargetRows.Value> values, List<Column> types) {
    Planner planner = context.catalog().changing(table).planner();
    return statement.query(role, planner, rows.select(values, SchemaNames.CHANGING), types);
  }

  /** The ids of the chosen rows. */
  StatementQuery selectIds(TargetRows rows) {
    DmlTarget identified = withRowIds();
    int id = identified.lastField();
    return identified.select(
        "row ids", rows, List.of(identified.value(id)), List.of(identified.columns().get(id)));
  }

  /** The rows that the statement has appended to the table so far. */
  DmlTarget appended() {
    return new DmlTarget(context.transaction().appended(name()), statement, context);
  }

  /** Deletes the rows whose ids are a plan's last column, and returns their number. */
  long delete(Plan rows) {
    int id = rows.columns().size() - 1;
    return context.execute(rows, batch -> context.transaction().delete(name(), batch.column(id)));
  }

  /** Refuses the statement if any row that it has appended is outside its user's row policies. */
  void checkPolicies() {
    Expr policy = context.catalog().guard().policyOnWrites(table).orElse(null);
    if (policy == null) {
      return;
    }
    Expr outside = Logic.or(List.of(new Expr.Not(policy), new Expr.IsNull(policy)));
    Plan strays = new Plan.Limit(new Plan.Filter(appended().scan(fields()), outside), 0, 1);
    Plan found = context.planner().optimize(Plans.project(strays, List.of(Expr.Literal.TRUE)));
    if (context.execute(found, batch -> {}) > 0) {
      throw SqlState.DENIED.error(
          "A new row of '%s' is outside the row policies of the user '%s', so nothing was written"
              .formatted(name(), context.rights().user()));
    }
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
