package io.cuboid.database.statement.query;

import static io.cuboid.database.system.SystemTable.texts;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.MaterializedRows;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.ParameterValues;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.planning.StoredRollups;
import io.cuboid.database.statement.WideTableHandler;
import io.cuboid.database.statement.access.AccessHandler;
import io.cuboid.database.system.SystemTable.Row;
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
public record ShowHandler(List<Column> columns, Supplier<Stream<Row>> rows)
    implements QueryHandler {
  public static ShowHandler of(Command.Read command, StatementContext context) {
    StatementCatalog catalog = context.catalog();
    if (command instanceof Command.Check check) {
      return new ShowHandler(
          texts("table_name", "status"), () -> Stream.of(checked(check, context)));
    }
    if (command instanceof Command.ExplainWide explain) {
      return new ShowHandler(
          texts("plan"), () -> new WideTableHandler(context).explain(explain.table()));
    }
    if (command instanceof Command.ShowCreate show) {
      return new ShowHandler(texts("statement"), () -> Stream.of(Row.of(statement(show, catalog))));
    }
    if (command instanceof Command.ShowAccess show) {
      return new ShowHandler(
          texts("statement"),
          () -> Stream.of(Row.of(AccessHandler.statement(show.named(), catalog))));
    }
    if (command instanceof Command.ShowTables show) {
      return new ShowHandler(texts("name", "schema", "type"), () -> tables(show, catalog));
    }
    if (command instanceof Command.DescribeTable describe) {
      return describing(() -> catalog.columns(describe.table()));
    }
    if (command instanceof Command.DescribeQuery describe) {
      return describing(() -> catalog.planner().prepare(describe.query()).columns());
    }
    return new ShowHandler(texts("name"), () -> catalog.schemaNames().stream().map(Row::of));
  }

  @Override
  public List<Type> parameters() {
    return List.of();
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    ParameterValues.check(arguments, 0);
    return new MaterializedRows(columns, rows.get(), maxRows, List.of());
  }

  /** Damage is an error, so that a script stops at it. */
  private static Row checked(Command.Check check, StatementContext context) {
    CatalogSnapshot definitions = context.catalog().definitions();
    boolean rollup =
        definitions.spelling(ObjectKind.ROLLUP, check.table().name().text()).isPresent();
    String name =
        (rollup
                ? new ObjectReference(ObjectKind.ROLLUP, check.table(), context.catalog())
                : ObjectReference.stored(check.table(), context.catalog()))
            .require();
    for (String table : rollup ? StoredRollups.tableNames(name, definitions) : List.of(name)) {
      context.store().check(table, context.options().cancellation());
    }
    return Row.of(name, "ok");
  }

  private static String statement(Command.ShowCreate show, StatementCatalog catalog) {
    String name = new ObjectReference(show.kind(), show.name(), catalog).require();
    ObjectDefinition.Storable blueprint =
        catalog.definitions().blueprint(show.kind(), name).orElseThrow();
    return blueprint.masked().sql(name);
  }

  private static Stream<Row> tables(Command.ShowTables show, StatementCatalog catalog) {
    return show.schema().map(catalog::require).map(List::of).orElse(catalog.searchPath()).stream()
        .flatMap(schema -> catalog.relations(schema).stream())
        .map(relation -> Row.of(relation.name(), relation.schema(), relation.type()));
  }

  private static ShowHandler describing(Supplier<List<Column>> columns) {
    return new ShowHandler(
        texts("column_name", "column_type", "null"),
        () -> columns.get().stream().map(ShowHandler::column));
  }

  private static Row column(Column column) {
    return Row.of(column.name(), column.type().toString(), column.nullable() ? "YES" : "NO");
  }
}
