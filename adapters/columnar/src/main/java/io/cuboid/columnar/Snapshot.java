package io.cuboid.columnar;

import io.cuboid.columnar.scan.TableScan;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One committed state, as the schema {@code main}. It stays readable whatever is written later. */
public final class Snapshot implements Source {
  /** Starts the name of a table that the database keeps for itself, and that no query can name. */
  public static final String INTERNAL = "$$";

  static final Snapshot EMPTY = new Snapshot(Root.EMPTY, List.of(), OpenSegments.NONE);

  private final Root root;
  private final List<StoredDefinition> definitions;
  private final OpenSegments files;
  private final Map<String, StoredTable> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The definitions are those of the root's entries, in their order. */
  Snapshot(Root root, List<StoredDefinition> definitions, OpenSegments files) {
    this.root = root;
    this.definitions = definitions;
    this.files = files;
    root.tables().forEach(table -> tables.put(table.name(), new StoredTable(this, table, files)));
  }

  /** In the order in which they were first made. */
  public List<StoredDefinition> definitions() {
    return definitions;
  }

  @Override
  public List<String> tableNames() {
    return tables.keySet().stream().filter(name -> !name.startsWith(INTERNAL)).toList();
  }

  /** Every stored table, the internal ones included. */
  public List<StoredTable> storedTables() {
    return List.copyOf(tables.values());
  }

  @Override
  public Optional<SourceTable> table(String name) {
    return Optional.ofNullable(name.startsWith(INTERNAL) ? null : tables.get(name));
  }

  public Optional<StoredTable> storedTable(String name) {
    return Optional.ofNullable(tables.get(name));
  }

  @Override
  public PushdownResult offer(Plan plan) {
    return TableScan.offer(plan, scan -> ((StoredTable) scan.table()).contents());
  }

  @Override
  public boolean mayAggregate() {
    return false;
  }

  /** The entry of each definition whose secrets lie in a file of their own. */
  Map<StoredDefinition, DefinitionEntry> entriesWithSecrets() {
    Map<StoredDefinition, DefinitionEntry> entries = new HashMap<>();
    for (int index = 0; index < definitions.size(); index++) {
      DefinitionEntry entry = root.definitions().get(index);
      if (entry.secret() != null) {
        entries.put(definitions.get(index), entry);
      }
    }
    return entries;
  }

  Root root() {
    return root;
  }

  OpenSegments files() {
    return files;
  }
}
