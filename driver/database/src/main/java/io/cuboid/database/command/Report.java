package io.cuboid.database.command;

import static io.cuboid.database.catalog.Listing.texts;

import io.cuboid.database.Result;
import io.cuboid.database.access.Administration;
import io.cuboid.database.catalog.Definitions;
import io.cuboid.database.catalog.Listing.Row;
import io.cuboid.database.catalog.Schemas;
import io.cuboid.database.rollup.StoredRollups;
import io.cuboid.database.wide.WideStatements;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code SHOW}, {@code DESCRIBE} and {@code CHECK TABLE}: rows about the database. */
record Report(List<Column> columns, Supplier<Stream<Row>> rows) implements Reading {
  static Report of(Command.Read command, Context context) {
    Schemas schemas = context.schemas();
    if (command instanceof Command.Check check) {
      return new Report(texts("table_name", "status"), () -> Stream.of(checked(check, context)));
    }
    if (command instanceof Command.ExplainWide explain) {
      return new Report(texts("plan"), () -> new WideStatements(context).explain(explain.table()));
    }
    if (command instanceof Command.ShowCreate show) {
      return new Report(texts("statement"), () -> Stream.of(Row.of(statement(show, schemas))));
    }
    if (command instanceof Command.ShowAccess show) {
      return new Report(
          texts("statement"),
          () -> Stream.of(Row.of(Administration.statement(show.named(), schemas))));
    }
    if (command instanceof Command.ShowTables show) {
      return new Report(texts("name", "schema", "type"), () -> tables(show, schemas));
    }
    if (command instanceof Command.DescribeTable describe) {
      return describing(() -> schemas.columns(describe.table()));
    }
    if (command instanceof Command.DescribeQuery describe) {
      return describing(() -> schemas.planner().prepare(describe.query()).columns());
    }
    return new Report(texts("name"), () -> schemas.schemaNames().stream().map(Row::of));
  }

  @Override
  public List<Type> parameters() {
    return List.of();
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    Arguments.check(arguments, 0);
    return new ListedRows(columns, rows.get(), maxRows, List.of());
  }

  /** Damage is an error, so that a script stops at it. */
  private static Row checked(Command.Check check, Context context) {
    Definitions definitions = context.schemas().definitions();
    boolean rollup =
        definitions.spelling(ObjectKind.ROLLUP, check.table().name().text()).isPresent();
    String name =
        (rollup
                ? new Target(ObjectKind.ROLLUP, check.table(), context.schemas())
                : Target.stored(check.table(), context.schemas()))
            .require();
    for (String table : rollup ? StoredRollups.tableNames(name, definitions) : List.of(name)) {
      context.store().check(table, context.options().cancellation());
    }
    return Row.of(name, "ok");
  }

  private static String statement(Command.ShowCreate show, Schemas schemas) {
    String name = new Target(show.kind(), show.name(), schemas).require();
    ObjectDefinition.Storable blueprint =
        schemas.definitions().blueprint(show.kind(), name).orElseThrow();
    return blueprint.masked().sql(name);
  }

  private static Stream<Row> tables(Command.ShowTables show, Schemas schemas) {
    return show.schema().map(schemas::require).map(List::of).orElse(schemas.searchPath()).stream()
        .flatMap(schema -> schemas.relations(schema).stream())
        .map(relation -> Row.of(relation.name(), relation.schema(), relation.type()));
  }

  private static Report describing(Supplier<List<Column>> columns) {
    return new Report(
        texts("column_name", "column_type", "null"),
        () -> columns.get().stream().map(Report::column));
  }

  private static Row column(Column column) {
    return Row.of(column.name(), column.type().toString(), column.nullable() ? "YES" : "NO");
  }
}
