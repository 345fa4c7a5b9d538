package io.cuboid.database.catalog;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.Transaction;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.type.Names;
import java.util.List;

/**
 * The names of a rollup's internal tables: one for each fact's summary, and under those, the
 * dictionaries.
 */
public record RollupTables(String prefix) {
  public static RollupTables of(String rollup) {
    return new RollupTables(Snapshot.INTERNAL + spell(rollup));
  }

  /** The tables whose names continue this prefix with {@code name}. */
  public RollupTables under(String name) {
    return new RollupTables(prefix + "." + spell(name));
  }

  public boolean includes(String table) {
    return Names.key(table + ".").startsWith(Names.key(prefix + "."));
  }

  public List<StoredTable> in(Snapshot snapshot) {
    return snapshot.storedTables().stream().filter(table -> includes(table.name())).toList();
  }

  public void drop(Transaction transaction) {
    in(transaction.preview()).forEach(table -> transaction.dropTable(table.name()));
  }

  private static String spell(String name) {
    return name.matches("\\w+") ? name : Quoting.name(name);
  }
}
