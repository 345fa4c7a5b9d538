package io.cuboid.adapter.csv;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.FileSummary;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Names;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A folder, each of whose CSV files is a table, and the function {@code read_csv}. */
final class CsvSource implements Source {
  private static final String PATH = "path";

  private final String schema;
  private final FileFinder folder;
  private final ZoneId zone;
  private final Map<String, String> given = new HashMap<>();
  private final Map<String, Map<String, String>> tableOptions;
  private final SniffCache sniffCache;

  CsvSource(SourceDefinition definition, long partBytes) {
    definition.checkOptions(Set.of(PATH), Set.copyOf(CsvOptions.NAMES));
    CsvOptions.NAMES.forEach(name -> definition.option(name).ifPresent(v -> given.put(name, v)));
    schema = definition.name();
    folder =
        new FileFinder(
            FileFinder.resolve(definition.folder(), definition.option(PATH).orElseThrow()),
            definition.files());
    zone = definition.zone();
    tableOptions = definition.tableOptions();
    // A bad option is refused now, and not at the first query.
    CsvOptions.parse(given, zone);
    tableOptions.values().forEach(this::optionsWith);
    sniffCache = new SniffCache(partBytes);
  }

  @Override
  public List<String> tableNames() {
    return List.copyOf(folder.tables().keySet());
  }

  @Override
  public Optional<SourceTable> table(String name) {
    return find(name).map(SourceTable.class::cast);
  }

  @Override
  public Optional<FileSummary> file(String table) {
    return find(table).map(CsvTable::summary);
  }

  private Optional<CsvTable> find(String name) {
    Map<String, List<Path>> tables = folder.tables();
    return Names.find(name, tables.keySet())
        .map(found -> table(found, tables.getOrDefault(found, List.of())));
  }

  private CsvTable table(String name, List<Path> files) {
    if (files.size() > 1) {
      throw SqlState.AMBIGUOUS_NAME.error(
          "Table '%s' could be any of the files %s; rename one, or use read_csv"
              .formatted(name, files.stream().map(folder::nameOf).toList()));
    }
    Map<String, String> own = tableOptions.getOrDefault(Names.key(name), Map.of());
    CsvOptions how = optionsWith(own);
    CsvTable table = table(schema + "." + name, files, how);
    // The source's types are for all its files, so each may lack some of those columns.
    if (own.containsKey("types")) {
      how.types().checkNames(table.columns());
    }
    return table;
  }

  /** The source's options, overridden by one table's own. */
  private CsvOptions optionsWith(Map<String, String> own) {
    CsvOptions.checkNames(own, CsvOptions.NAMES);
    Map<String, String> all = new HashMap<>(given);
    all.putAll(own);
    return CsvOptions.parse(all, zone);
  }

  private CsvTable table(String name, List<Path> files, CsvOptions how) {
    List<SniffResult> surveyed =
        files.stream()
            .map(path -> sniffCache.of(new CsvFile(path, folder.nameOf(path), how)))
            .toList();
    return new CsvTable(this, name, surveyed, how.types());
  }

  @Override
  public List<TableFunction> tableFunctions() {
    return List.of(new ReadCsv());
  }

  @Override
  public PushdownResult offer(Plan plan) {
    if (plan instanceof Plan.Scan scan && scan.table() instanceof CsvTable table) {
      return new PushdownResult.Exact(new CsvScan(table, scan.fields()));
    }
    return new PushdownResult.Declined("a CSV file can only be scanned");
  }

  private final class ReadCsv implements TableFunction {
    @Override
    public String name() {
      return "read_csv";
    }

    @Override
    public List<String> parameters() {
      return Stream.concat(Stream.of(PATH), CsvOptions.NAMES.stream()).toList();
    }

    @Override
    public SourceTable call(Map<String, String> arguments) {
      String path = arguments.get(PATH);
      if (path == null) {
        throw SqlState.INVALID_STATEMENT.error("read_csv needs a path: read_csv('sales.csv')");
      }
      CsvOptions how = CsvOptions.parse(arguments, zone);
      CsvTable table = table("read_csv('" + path + "')", folder.matching(path), how);
      how.types().checkNames(table.columns());
      return table;
    }
  }
}
