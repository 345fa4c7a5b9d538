package io.cuboid.columnar;

import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Changes that others see all at once, on {@link #commit()}, or never. For one thread. One
 * transaction changes a table's columns, or its rows, or rewrites parts of it.
 */
public final class Transaction implements AutoCloseable {
  private final Store store;
  private final StoreFolder folder;
  private final @Nullable WriteLock lock;
  private final Snapshot base;
  private final List<StoredDefinition> definitions;
  private final Map<StoredDefinition, DefinitionEntry> entries;
  private final Map<String, PendingTable> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private @Nullable WriteLock rootLock;
  private OpenSegments files;
  private boolean closed;

  /** An access change, from {@link Store#beginAccessChange}, holds only the lock on the root. */
  Transaction(
      Store store, StoreFolder folder, @Nullable WriteLock lock, @Nullable WriteLock rootLock) {
    this.store = store;
    this.folder = folder;
    this.lock = lock;
    this.rootLock = rootLock;
    base = store.snapshot();
    files = base.files();
    definitions = new ArrayList<>(base.definitions());
    entries = base.entriesWithSecrets();
    base.root().tables().forEach(this::put);
  }

  /**
   * The state before these changes. Only an access change can be committed over it in the meantime.
   */
  public Snapshot base() {
    return base;
  }

  /**
   * Picks up the changes of access that were committed since the base, and blocks further ones.
   * Call it before defining {@link StoredDefinition#ACCESS}.
   *
   * @return the newest committed state
   */
  public Snapshot catchUp(Cancellation cancellation) {
    if (rootLock == null) {
      try {
        rootLock = WriteLock.acquireForRoot(folder.path(), cancellation);
      } catch (IOException e) {
        throw StoreFormat.failure("write to", folder.path(), e);
      }
      store.snapshot().definitions().stream()
          .filter(
              each ->
                  each.is(StoredDefinition.ACCESS, StoredDefinition.ACCESS)
                      && !base.definitions().contains(each))
          .forEach(this::define);
    }
    return store.snapshot();
  }

  /** Adds a definition, or replaces the one of its kind and name. */
  public void define(StoredDefinition definition) {
    if (!definition.is(StoredDefinition.ACCESS, StoredDefinition.ACCESS)) {
      refuseInAccessChange();
    }
    definitions.replaceAll(old -> old.is(definition.kind(), definition.name()) ? definition : old);
    if (!definitions.contains(definition)) {
      definitions.add(definition);
    }
  }

  public void undefine(String kind, String name) {
    refuseInAccessChange();
    definitions.removeIf(definition -> definition.is(kind, name));
  }

  /** Makes an empty table, in place of any of that name. */
  public StoredTable createTable(String name, List<Column> columns, List<String> orderBy) {
    dropTable(name);
    TableEntry table = TableEntry.create(name, columns, orderBy);
    put(table);
    return new StoredTable(base, table, OpenSegments.NONE);
  }

  /** Hides a new table's columns, from the position {@code first} on, from every query. */
  public void hideColumns(String table, int first) {
    draft(table).alter(entry -> entry.hidingFrom(first));
  }

  public void dropTable(String name) {
    refuseInAccessChange();
    PendingTable dropped = tables.remove(name);
    if (dropped != null) {
      dropped.abandon();
    }
  }

  /** Gives a table a name that no other has. */
  public void renameTable(String name, String newName) {
    PendingTable table = draft(name);
    tables.remove(name);
    table.alter(entry -> entry.withName(newName));
    if (tables.putIfAbsent(newName, table) != null) {
      throw SqlState.ALREADY_EXISTS.error("Table '" + newName + "' already exists");
    }
  }

  public void addColumn(String table, Column column) {
    draft(table).alter(entry -> entry.withColumn(column));
  }

  public void dropColumn(String table, String column) {
    draft(table).alter(entry -> entry.withoutColumn(column));
  }

  public void renameColumn(String table, String column, String newName) {
    draft(table).alter(entry -> entry.withColumnRenamed(column, newName));
  }

  /** The writer of new rows at the end of a table. */
  public TableWriter append(String table) {
    return draft(table).appender();
  }

  /** Just the rows appended to a table so far, to check them or to find the ones they replace. */
  public StoredTable appended(String table) {
    PendingTable draft = draft(table);
    List<SegmentEntry> segments = draft.appender().finish();
    return new StoredTable(
        base,
        draft.entry().withSegments(segments),
        new OpenSegments(folder.path(), segments, OpenSegments.NONE));
  }

  /** Deletes rows of the base's table, by the ids of {@link StoredTable#withRowIds}. */
  public void delete(String table, Vector rowIds) {
    draft(table).delete((LongVector) rowIds.flatten());
  }

  /** The writer of the rows that replace some segments of the base's table. */
  public TableWriter rewrite(StoredTable part) {
    return draft(part.name()).rewrite(part.entry().segments());
  }

  /** The state with the changes so far, which no one else sees. Further changes start from it. */
  public Snapshot preview() {
    try {
      Root root = finish();
      files = new OpenSegments(folder.path(), root.segments().toList(), files);
      root.tables().forEach(this::put);
      return new Snapshot(root, List.copyOf(definitions), files);
    } catch (IOException e) {
      throw StoreFormat.failure("write to", folder.path(), e);
    }
  }

  /**
   * Makes the changes durable and visible, and ends the transaction. If this throws, whatever it
   * throws, nothing has changed.
   *
   * @return a warning if the disk failed once the changes were visible
   */
  public List<String> commit() {
    if (closed) {
      throw new IllegalStateException("The transaction has ended");
    }
    try {
      catchUp(new Cancellation());
      return folder.commit(finish());
    } catch (IOException e) {
      throw StoreFormat.failure("commit to", folder.path(), e);
    } finally {
      close();
    }
  }

  /** Ends the transaction, dropping whatever was not committed. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (lock;
        WriteLock held = rootLock) {
      tables.values().forEach(PendingTable::abandon);
      // An access change cannot tell leftover files from those of a running write, so only a write
      // removes any.
      if (lock != null) {
        try (WriteLock unused =
            held != null ? null : WriteLock.acquireForRoot(folder.path(), Cancellation.current())) {
          // Read back, since only the root on disk can tell which files are safe to remove.
          folder.removeUnused(store.snapshot().root());
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      // The outcome stands, and the next write tidies up.
    }
  }

  private Root finish() throws IOException {
    List<TableEntry> finished = new ArrayList<>();
    for (PendingTable table : tables.values()) {
      finished.add(table.finish());
    }
    // Every definition is checked, not only the new ones, since a root of format 1 has its secrets
    // inline.
    for (StoredDefinition definition : definitions) {
      if (!entries.containsKey(definition)) {
        DefinitionEntry entry = store.entryOf(definition);
        entry.writeSecret(definition, folder);
        entries.put(definition, entry);
      }
    }
    return new Root(StoreFormat.VERSION, definitions.stream().map(entries::get).toList(), finished);
  }

  /**
   * An access change may change nothing else: a running write would undo it, since {@link #catchUp}
   * does not pick it up.
   */
  private void refuseInAccessChange() {
    if (lock == null) {
      throw new IllegalStateException("An access change may change only the access definition");
    }
  }

  private void put(TableEntry table) {
    tables.put(table.name(), new PendingTable(folder, files, table));
  }

  private PendingTable draft(String name) {
    refuseInAccessChange();
    PendingTable table = tables.get(name);
    if (table == null) {
      throw SqlState.UNKNOWN_TABLE.error("Table '" + name + "' does not exist");
    }
    return table;
  }
}
