package io.cuboid.wide.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.change.LogPosition;
import io.cuboid.wide.work.RecordJson;
import io.cuboid.wide.work.WideTableState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;
import org.h2.mvstore.type.ByteArrayDataType;
import org.jspecify.annotations.Nullable;

/**
 * The join state on disk, as sorted maps of bytes. The file is saved now and then with a
 * checkpoint, the log position that it reflects. So it may be behind the stored rows, never ahead,
 * and replaying the log makes up the gap. When memory runs short between two checkpoints it is
 * saved without one, and is then of no use after a crash.
 */
final class StateFile implements AutoCloseable {
  private static final String FILE = "state";
  private static final int VERSION = 1;
  private static final byte[] MARK = {};

  /** Pages are small, since changes are scattered and each rewrites a whole page. */
  private static final int KEYS_A_PAGE = 24;

  private static final int KEYS_A_SEEK = 1024;
  private static final int HEAP_SHARE = 8;
  private static final int MAX_BYTES = 256 << 20;
  private static final int WORTH_COMPACTING_PERCENT = 40;

  private record Checkpoint(int version, String generation, LogPosition position) {}

  private final MVStore store;
  private final MVMap<byte[], byte[]> marks;
  private final int budget =
      (int) Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
  private @Nullable Checkpoint checkpoint;

  private StateFile(Path file) {
    store =
        new MVStore.Builder()
            .fileName(file.toString())
            .autoCommitDisabled()
            .autoCommitBufferSize(0)
            .keysPerPage(KEYS_A_PAGE)
            .cacheSize(budget >> 20)
            .open();
    // Each save is synced, so the space of the one before may be used again at once.
    store.setRetentionTime(0);
    store.setVersionsToKeep(1);
    marks = map("mark");
    checkpoint =
        Optional.ofNullable(marks.get(MARK))
            .flatMap(text -> RecordJson.read(new String(text, UTF_8), Checkpoint.class))
            .orElse(null);
  }

  static StateFile create(Path folder) {
    delete(folder);
    return new StateFile(folder.resolve(FILE));
  }

  /** The file, if the log can bring it up to the stored rows. */
  static Optional<StateFile> open(Path folder, WideTableState.Contents contents) {
    try {
      StateFile file = new StateFile(folder.resolve(FILE));
      Checkpoint mark = file.checkpoint;
      if (mark != null
          && mark.version == VERSION
          && mark.generation.equals(contents.generation())
          && contents.position().reaches(mark.position)) {
        return Optional.of(file);
      }
      file.close();
    } catch (MVStoreException damaged) {
      // The file is damaged, so the table is rebuilt.
    }
    return Optional.empty();
  }

  static void delete(Path folder) {
    try {
      Files.deleteIfExists(folder.resolve(FILE));
    } catch (IOException e) {
      throw StoreFormat.failure("remove", folder.resolve(FILE), e);
    }
  }

  MVMap<byte[], byte[]> map(String name) {
    return store.openMap(
        name, new MVMap.Builder<byte[], byte[]>().keyType(Bytes.TYPE).valueType(Bytes.TYPE));
  }

  /**
   * The keys with a prefix, in order. No cursor is kept open, since a save may overwrite its pages.
   */
  static Iterator<byte[]> keys(MVMap<byte[], byte[]> map, byte... start) {
    return Stream.iterate(
            seek(map, start, start),
            keys -> !keys.isEmpty(),
            keys ->
                keys.size() < KEYS_A_SEEK
                    ? List.of()
                    : seek(map, start, ValueCodec.concat(keys.get(KEYS_A_SEEK - 1), (byte) 0)))
        .flatMap(List::stream)
        .iterator();
  }

  private static List<byte[]> seek(MVMap<byte[], byte[]> map, byte[] start, byte[] from) {
    List<byte[]> keys = new ArrayList<>();
    for (Iterator<byte[]> cursor = map.keyIterator(from);
        keys.size() < KEYS_A_SEEK && cursor.hasNext(); ) {
      byte[] key = cursor.next();
      if (!ValueCodec.startsWith(key, start)) {
        break;
      }
      keys.add(key);
    }
    return keys;
  }

  LogPosition position() {
    return Objects.requireNonNull(checkpoint).position;
  }

  /** Call it before a change that the stored rows do not have yet. */
  void clearCheckpoint() {
    checkpoint = null;
  }

  void checkpoint(WideTableState.Contents contents) {
    checkpoint = new Checkpoint(VERSION, contents.generation(), contents.position());
  }

  boolean hasCheckpoint() {
    return checkpoint != null;
  }

  /** Whether unsaved changes take so much memory that it should soon be checkpointed and saved. */
  boolean shouldSave() {
    return store.getUnsavedMemory() > budget / 2;
  }

  /**
   * Saves without a checkpoint if unsaved changes take too much memory. Call it in every loop of
   * changes.
   */
  void saveIfOverBudget() {
    if (store.getUnsavedMemory() > 2 * budget) {
      save();
    }
  }

  void save() {
    byte[] mark = RecordJson.write(checkpoint == null ? "none" : checkpoint).getBytes(UTF_8);
    if (!store.hasUnsavedChanges() && Arrays.equals(mark, marks.get(MARK))) {
      return;
    }
    marks.put(MARK, mark);
    store.compact(WORTH_COMPACTING_PERCENT, budget / 8);
    store.commit();
    store.sync();
  }

  /** Drops what is not saved. */
  @Override
  public void close() {
    store.closeImmediately();
  }

  /** The library's own type leaves an array's header out of its size. */
  private static final class Bytes extends BasicDataType<byte[]> {
    static final Bytes TYPE = new Bytes();

    @Override
    public int getMemory(byte[] value) {
      return value.length + 20;
    }

    @Override
    public int compare(byte[] one, byte[] other) {
      return Arrays.compareUnsigned(one, other);
    }

    @Override
    public void write(WriteBuffer buffer, byte[] value) {
      ByteArrayDataType.INSTANCE.write(buffer, value);
    }

    @Override
    public byte[] read(ByteBuffer buffer) {
      return ByteArrayDataType.INSTANCE.read(buffer);
    }

    @Override
    public byte[][] createStorage(int size) {
      return new byte[size][];
    }
  }
}
