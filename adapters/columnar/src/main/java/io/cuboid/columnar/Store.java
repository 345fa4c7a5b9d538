package io.cuboid.columnar;

import io.cuboid.columnar.segment.Segment;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.error.Cancellation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A database's stored tables and definitions. Safe for any number of threads and processes. */
public final class Store implements AutoCloseable {
  /** The name of the store within the folder of a database. */
  public static final String DIRECTORY = ".cuboid";

  private static final byte[] NO_ROOT = {};

  private final StoreFolder folder;
  private final Function<StoredDefinition, String> masking;
  private Snapshot latest;
  private byte[] latestRoot = NO_ROOT;

  /** Opens a store whose new definitions hold no secrets. */
  public Store(Path directory) {
    this(directory, StoredDefinition::sql);
  }

  /**
   * Opens the store in a directory, which the first write makes.
   *
   * @param masking gives a definition's SQL with its secrets masked, which is all that the root has
   */
  public Store(Path directory, Function<StoredDefinition, String> masking) {
    folder = new StoreFolder(directory);
    this.masking = masking;
    latest = Snapshot.EMPTY;
  }

  /** Makes a store's directory for its owner alone. One that exists keeps its mode. */
  public static void createDirectory(Path directory) throws IOException {
    new StoreFolder(directory).create();
  }

  /** The newest committed state: the same instance until someone commits. Takes no file lock. */
  public synchronized Snapshot snapshot() {
    try {
      while (true) {
        Optional<byte[]> stored = folder.readRoot();
        if (stored.isEmpty()) {
          close();
          return latest;
        }
        byte[] root = stored.get();
        if (latestRoot != NO_ROOT && Arrays.equals(root, latestRoot)) {
          return latest;
        }
        Root state = Root.decode(folder.rootFile(), root);
        OpenSegments files =
            new OpenSegments(folder.path(), state.segments().toList(), latest.files());
        List<StoredDefinition> definitions =
            state.definitions().stream().map(entry -> entry.read(folder)).toList();
        latest = new Snapshot(state, definitions, files);
        latestRoot = files.isComplete() ? root : NO_ROOT;
        // A missing file is damage only if no writer replaced the root in the meantime.
        boolean whole =
            files.isComplete()
                && definitions.stream().allMatch(each -> each.secretsFailure() == null);
        if (whole || Arrays.equals(root, folder.readRoot().orElse(NO_ROOT))) {
          return latest;
        }
      }
    } catch (IOException e) {
      throw StoreFormat.failure("read", folder.rootFile(), e);
    }
  }

  /** Starts a write, once the writer before it has finished. */
  public Transaction begin(Cancellation cancellation) {
    try {
      folder.create();
      return begin(WriteLock.acquire(folder.path(), cancellation));
    } catch (IOException e) {
      throw StoreFormat.failure("write to", folder.path(), e);
    }
  }

  /**
   * Starts a write that only redefines {@link StoredDefinition#ACCESS}, without waiting for a
   * running write, so that access can be revoked during a long load. The running write picks the
   * change up in {@link Transaction#catchUp}.
   */
  public Transaction beginAccessChange(Cancellation cancellation) {
    if (snapshot() == Snapshot.EMPTY) {
      return begin(cancellation);
    }
    try {
      WriteLock rootLock = WriteLock.acquireForRoot(folder.path(), cancellation);
      try {
        return new Transaction(this, folder, null, rootLock);
      } catch (Throwable e) {
        rootLock.close();
        throw e;
      }
    } catch (IOException e) {
      throw StoreFormat.failure("write to", folder.path(), e);
    }
  }

  /** Starts a write, unless that would mean waiting. */
  public Optional<Transaction> beginIfIdle() {
    try {
      folder.create();
      Optional<WriteLock> lock = WriteLock.acquireIfFree(folder.path());
      return lock.isEmpty() ? Optional.empty() : Optional.of(begin(lock.get()));
    } catch (IOException e) {
      throw StoreFormat.failure("write to", folder.path(), e);
    }
  }

  private Transaction begin(WriteLock lock) throws IOException {
    try {
      if (folder.readRoot().isEmpty()) {
        folder.initialize(Root.EMPTY);
      }
      return new Transaction(this, folder, lock, null);
    } catch (Throwable e) {
      lock.close();
      throw e;
    }
  }

  DefinitionEntry entryOf(StoredDefinition definition) {
    return DefinitionEntry.of(definition, masking.apply(definition));
  }

  /** Reads a table's files afresh and verifies every checksum; damage is an error. */
  public void check(String table, Cancellation cancellation) {
    try (Store fresh = new Store(folder.path())) {
      for (Segment segment :
          fresh.snapshot().storedTable(table).map(StoredTable::segments).orElse(List.of())) {
        cancellation.check();
        segment.checkedBytes();
      }
    }
  }

  /** Removes a private store's files, as far as the system allows. Snapshots stay readable. */
  public void delete() {
    close();
    try {
      folder.delete();
    } catch (IOException stillMapped) {
      // Windows keeps a file until its mapping is collected.
    }
  }

  /** Lets go of the mapped files. Snapshots in use stay readable. */
  @Override
  public synchronized void close() {
    latest = Snapshot.EMPTY;
    latestRoot = NO_ROOT;
  }
}
