package io.cuboid.columnar;

import io.cuboid.columnar.scan.LiveRows;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Copies one snapshot into a new store. It takes no lock, so writers carry on meanwhile. The copy
 * is made under a temporary name and then renamed, so a folder with only that name holds an
 * unfinished backup.
 */
public final class Backup {
  private static final String DRAFT = Store.DIRECTORY + "-";
  private static final String DRAFTS = DRAFT + "????????-????-????-????-????????????";

  private final Store store;
  private final Snapshot snapshot;
  private final boolean withSecrets;

  public Backup(Store store, Snapshot snapshot, boolean withSecrets) {
    this.store = store;
    this.snapshot = snapshot;
    this.withSecrets = withSecrets;
  }

  /**
   * Refuses a folder that holds an unfinished backup, which would otherwise pass for an empty
   * database.
   */
  public static void refuseUnfinished(Path folder) throws IOException {
    Path directory = folder.resolve(Store.DIRECTORY);
    List<Path> drafts = Files.exists(directory) ? List.of() : new StoreFolder(folder).list(DRAFTS);
    if (!drafts.isEmpty()) {
      throw SqlState.DAMAGED_FILE.error(
          "%s holds an unfinished backup, which is still running or was killed; back up to it again, or delete %s"
              .formatted(folder, drafts.get(0).getFileName()));
    }
  }

  /**
   * Gives a folder a store, whole or not at all, checking every block that it copies.
   *
   * @return warnings
   */
  public List<String> writeTo(Path folder, Cancellation cancellation) {
    Path directory = folder.resolve(Store.DIRECTORY);
    if (Files.exists(directory)) {
      throw SqlState.ALREADY_EXISTS.error(directory + " already exists; back up to a new folder");
    }
    boolean newFolder = Files.notExists(folder);
    StoreFolder draft = new StoreFolder(folder.resolve(DRAFT + UUID.randomUUID()));
    List<String> warnings = new ArrayList<>();
    try {
      try {
        new StoreFolder(folder).create();
        draft.create();
        for (SegmentEntry entry : snapshot.root().segments().toList()) {
          cancellation.check();
          copy(entry, snapshot.files().get(entry), draft);
        }
        draft.initialize(
            new Root(StoreFormat.VERSION, definitions(draft, warnings), snapshot.root().tables()));
        warnings.addAll(draft.renameTo(directory));
      } catch (Throwable e) {
        draft.delete();
        if (newFolder && new StoreFolder(folder).list("*").isEmpty()) {
          Files.deleteIfExists(folder);
        }
        throw e;
      }
    } catch (IOException e) {
      throw StoreFormat.failure("back up to", directory, e);
    }
    // Other backups' temporary copies are removed only now, when none of them can be renamed into
    // place any more.
    try {
      for (Path killed : new StoreFolder(folder).list(DRAFTS)) {
        new StoreFolder(killed).delete();
      }
    } catch (IOException | RuntimeException | Error e) {
      warnings.add("The backup is whole, but an unfinished one is left beside it: " + e);
    }
    return warnings;
  }

  private List<DefinitionEntry> definitions(StoreFolder draft, List<String> warnings)
      throws IOException {
    Map<StoredDefinition, DefinitionEntry> known = snapshot.entriesWithSecrets();
    List<DefinitionEntry> entries = new ArrayList<>();
    for (StoredDefinition definition : snapshot.definitions()) {
      DefinitionEntry entry = known.computeIfAbsent(definition, store::entryOf);
      entries.add(entry);
      String failure = definition.secretsFailure();
      if (withSecrets && failure == null) {
        entry.writeSecret(definition, draft);
      } else if (entry.secret() != null) {
        warnings.add(
            "The backup lacks the secrets of the %s '%s': %s"
                .formatted(
                    entry.kind(),
                    entry.name(),
                    failure == null ? "WITH SECRETS would copy them" : failure));
      }
    }
    return entries;
  }

  private static void copy(SegmentEntry entry, LiveRows rows, StoreFolder target)
      throws IOException {
    target.write(entry.file(), rows.segment().checkedBytes());
    SegmentEntry.Deleted deleted = entry.deleted();
    if (deleted != null) {
      target.write(deleted.file(), PendingTable.encode(rows.deleted()));
    }
  }
}
