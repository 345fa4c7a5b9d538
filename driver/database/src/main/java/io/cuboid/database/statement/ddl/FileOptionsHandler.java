package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.execution.Result;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.type.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code ALTER TABLE ... SET OPTIONS} and {@code RESET OPTIONS}: how one file is read. */
public final class FileOptionsHandler {
  private final StatementCatalog catalog;
  private final Name table;
  private final String schema;
  private final Map<String, String> options = new LinkedHashMap<>();

  public FileOptionsHandler(QualifiedName written, StatementCatalog catalog) {
    this.catalog = catalog;
    table = written.name();
    boolean inMain = catalog.definitions().relation(table.text()).isPresent();
    schema =
        written
            .schema()
            .map(catalog::requireSchema)
            .orElse(inMain ? SchemaNames.MAIN : SchemaNames.FILES);
    if (!catalog.relations().holdsFiles(schema)) {
      throw table.error(
          SqlState.INVALID_STATEMENT,
          "Only a file has options, and %s.%s is none".formatted(schema, table.text()));
    }
    Optional.ofNullable(catalog.definitions().fileOptions(schema).get(table.key()))
        .ifPresent(set -> options.putAll(set.options()));
  }

  /** Adds to the options that the file has. */
  public Result.Count set(Map<String, String> more, Transaction transaction) {
    QualifiedName file = existingFile();
    options.putAll(more);
    StoredDefinition definition = stored(file);
    Source source = catalog.over(catalog.definitions().with(definition)).source(schema);
    transaction.define(definition);
    try {
      source.table(file.name().text());
      return Result.Count.NONE;
    } catch (CuboidException e) {
      if (e.state() != SqlState.BAD_DATA) {
        throw e;
      }
      // A file reports its problems one at a time, so the option that solves one must stay.
      return new Result.Count(0, List.of(file + " cannot be read yet: " + e.getMessage()));
    }
  }

  /** Takes some options away, or else all. The file need not exist any longer. */
  public Result.Count reset(List<Name> some, Transaction transaction) {
    QualifiedName file =
        options.isEmpty() ? existingFile() : QualifiedName.of(schema, table.text());
    for (Name option : some) {
      if (options.remove(option.key()) == null) {
        throw option.error(
            SqlState.UNKNOWN_OBJECT,
            "%s was given no option '%s'%s"
                .formatted(file, option.text(), Names.suggestion(option.text(), options.keySet())));
      }
    }
    if (some.isEmpty() || options.isEmpty()) {
      transaction.undefine(CatalogSnapshot.OPTIONS, file.quoted());
    } else {
      StoredDefinition definition = stored(file);
      // Opening the source refuses options that clash without those that are gone.
      catalog.over(catalog.definitions().with(definition)).source(schema);
      transaction.define(definition);
    }
    return Result.Count.NONE;
  }

  private StoredDefinition stored(QualifiedName file) {
    String sql = new Command.SetOptions(file, options).sql();
    return new StoredDefinition(CatalogSnapshot.OPTIONS, file.quoted(), sql);
  }

  private QualifiedName existingFile() {
    List<String> all = catalog.schema(schema).orElseThrow().tableNames();
    List<String> matches = all.stream().filter(table::is).toList();
    if (matches.isEmpty()) {
      throw table.error(
          SqlState.UNKNOWN_TABLE,
          "Unknown table '%s' in %s%s"
              .formatted(table.text(), schema, Names.suggestion(table.text(), all)));
    }
    if (matches.size() > 1) {
      throw table.error(
          SqlState.AMBIGUOUS_NAME,
          "The tables " + matches + " differ only by case, and would share options; rename one");
    }
    return QualifiedName.of(schema, matches.get(0));
  }
}
