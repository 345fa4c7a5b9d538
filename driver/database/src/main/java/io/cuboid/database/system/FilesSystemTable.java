package io.cuboid.database.system;

import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.planning.Relations.Relation;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.source.FileSummary;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code system.files}: how each file was understood, or why it was not. */
final class FilesSystemTable {
  private static final List<Column> COLUMNS =
      SystemTable.declared(
          "table_schema NOT NULL, table_name NOT NULL, options, error, file, bytes BIGINT, rows BIGINT, "
              + "encoding, delimiter, header_row BIGINT, decimal, date_order, columns");

  private final StatementCatalog catalog;
  private final Map<String, Map<String, Command.SetOptions>> optionsBySchema = new HashMap<>();

  private FilesSystemTable(StatementCatalog catalog) {
    this.catalog = catalog;
  }

  static SystemTable of(StatementCatalog catalog) {
    return new SystemTable("files", COLUMNS, filter -> new FilesSystemTable(catalog).rows(filter));
  }

  private Stream<Row> rows(SystemTable.NameFilter filter) {
    return new SchemaWalk(catalog, filter)
        .relations(catalog.schemaNames().stream().filter(catalog.relations()::holdsFiles).toList())
        .flatMap(table -> row(table).stream());
  }

  /** None for a file that has just gone. */
  private Optional<Row> row(Relation table) {
    try {
      return catalog
          .schema(table.schema())
          .flatMap(source -> source.file(table.name()))
          .map(file -> understood(table, file));
    } catch (CuboidException e) {
      Cancellation.current().check();
      @Nullable Object[] known = {table.schema(), table.name(), options(table), e.getMessage()};
      return Optional.of(Row.of(Arrays.copyOf(known, COLUMNS.size())));
    }
  }

  private Row understood(Relation table, FileSummary file) {
    return Row.of(
        table.schema(),
        table.name(),
        options(table),
        null,
        file.file(),
        file.bytes(),
        file.rows(),
        file.encoding(),
        file.delimiter(),
        file.headerRow(),
        file.decimal(),
        file.dateOrder(),
        String.join(", ", file.columns().stream().map(FilesSystemTable::declaration).toList()));
  }

  private @Nullable String options(Relation table) {
    Command.SetOptions set =
        optionsBySchema
            .computeIfAbsent(table.schema(), catalog.definitions()::fileOptions)
            .get(Names.key(table.name()));
    return set == null ? null : set.list();
  }

  /** As the option {@code types} takes it. */
  private static String declaration(Column column) {
    String name = column.name();
    return (name.matches("\\w+") ? name : '"' + name.replace("\"", "\"\"") + '"')
        + " "
        + column.type();
  }
}
