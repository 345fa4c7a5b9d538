package io.cuboid.database.statement.query;

import static io.cuboid.database.system.SystemTable.texts;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.SimpleQueryHandler;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.statement.access.AccessHandler;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.type.Column;
import io.cuboid.wide.WideTableReports;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code SHOW}, {@code DESCRIBE} and {@code CHECK TABLE}: rows about the database. */
public final class ShowStatements {
  private ShowStatements() {}

  public static QueryHandler handler(Command command, StatementContext context) {
    StatementCatalog catalog = context.catalog();
    if (command instanceof Command.Check check) {
      return new SimpleQueryHandler(
          texts("table_name", "status"), () -> Stream.of(checked(check, context)));
    }
    if (command instanceof Command.ExplainWide explain) {
      return new SimpleQueryHandler(texts("plan"), () -> wideTablePlan(explain, context));
    }
    if (command instanceof Command.ShowCreate show) {
      return new SimpleQueryHandler(
          texts("statement"), () -> Stream.of(Row.of(statement(show, catalog))));
    }
    if (command instanceof Command.ShowAccess show) {
      return new SimpleQueryHandler(
          texts("statement"),
          () -> Stream.of(Row.of(AccessHandler.statement(show.named(), catalog))));
    }
    if (command instanceof Command.ShowTables show) {
      return new SimpleQueryHandler(texts("name", "schema", "type"), () -> tables(show, catalog));
    }
    if (command instanceof Command.DescribeTable describe) {
      return describing(() -> catalog.relations().columns(describe.table()));
    }
    if (command instanceof Command.DescribeQuery describe) {
      return describing(() -> catalog.planner().prepare(describe.query()).columns());
    }
    if (command instanceof Command.ShowSchemas) {
      return new SimpleQueryHandler(
          texts("name"), () -> catalog.schemaNames().stream().map(Row::of));
    }
    throw new IllegalStateException("No handler for " + command.getClass().getSimpleName());
  }

  /** Damage is an error, so that a script stops at it. */
  private static Row checked(Command.Check check, StatementContext context) {
    CatalogSnapshot definitions = context.definitions();
    boolean rollup =
        definitions.spelling(ObjectKind.ROLLUP, check.table().name().text()).isPresent();
    ObjectReference target =
        rollup
            ? new ObjectReference(ObjectKind.ROLLUP, check.table(), context.catalog())
            : ObjectReference.stored(check.table(), context.catalog());
    String name = target.require();
    List<String> tables =
        rollup
            ? RollupTables.of(name).in(definitions.tables()).stream()
                .map(StoredTable::name)
                .toList()
            : List.of(name);
    tables.forEach(table -> context.services().store().check(table, context.cancellation()));
    return Row.of(name, "ok");
  }

  private static Stream<Row> wideTablePlan(Command.ExplainWide explain, StatementContext context) {
    String name =
        new ObjectReference(ObjectKind.WIDE_TABLE, explain.table(), context.catalog()).require();
    WideTableReports reports = context.services().wideTables().get().reports();
    return reports.explain(name, context.cancellation()).stream().map(Row::of);
  }

  private static String statement(Command.ShowCreate show, StatementCatalog catalog) {
    String name = new ObjectReference(show.kind(), show.name(), catalog).require();
    ObjectDefinition.Storable definition =
        catalog.definitions().definition(show.kind(), name).orElseThrow();
    return definition.masked().sql(name);
  }

  private static Stream<Row> tables(Command.ShowTables show, StatementCatalog catalog) {
    return show
        .schema()
        .map(catalog::requireSchema)
        .map(List::of)
        .orElse(catalog.searchPath())
        .stream()
        .flatMap(schema -> catalog.relations().list(schema).stream())
        .map(relation -> Row.of(relation.name(), relation.schema(), relation.type()));
  }

  private static QueryHandler describing(Supplier<List<Column>> columns) {
    return new SimpleQueryHandler(
        texts("column_name", "column_type", "null"),
        () -> columns.get().stream().map(ShowStatements::column));
  }

  private static Row column(Column column) {
    return Row.of(column.name(), column.type().toString(), column.nullable() ? "YES" : "NO");
  }
}
