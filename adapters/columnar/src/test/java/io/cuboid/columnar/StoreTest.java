package io.cuboid.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commits are atomic, snapshots stay whole, and damage is an error. */
class StoreTest {
  @TempDir Path folder;

  @Test
  void readingMakesNoFolder() {
    Path absent = folder.resolve("absent");
    assertThat(new Store(absent).snapshot().tableNames()).isEmpty();
    assertThat(absent).doesNotExist();
  }

  @Test
  void anUncommittedWriteLeavesNothing() throws IOException {
    Store store = new Store(folder);
    Tables.create(store, "t", Type.BIGINT, List.of(1L));
    try (Transaction transaction = store.begin(new Cancellation())) {
      transaction.define(new StoredDefinition("view", "v", "CREATE VIEW v AS SELECT 1"));
      Tables.write(transaction.append("T"), Type.BIGINT, numbers(300_000));
      assertThat(segments()).hasSize(2);
    }
    assertThat(Tables.read(store.snapshot(), "t", false)).containsExactly(1L);
    assertThat(store.snapshot().definitions()).isEmpty();
    assertThat(segments()).hasSize(1);
  }

  @Test
  void anAccessChangeChangesOnlyTheAccessDefinition() {
    Store store = new Store(folder);
    Tables.create(store, "t", Type.BIGINT, List.of(1L));
    try (Transaction accessChange = store.beginAccessChange(new Cancellation())) {
      for (ThrowingCallable change :
          List.<ThrowingCallable>of(
              () -> accessChange.define(new StoredDefinition("view", "v", "")),
              () -> accessChange.undefine("view", "v"),
              () -> accessChange.dropTable("t"),
              () -> accessChange.append("t"))) {
        assertThatThrownBy(change).isInstanceOf(IllegalStateException.class);
      }
    }
  }

  @Test
  void aSecretThatCannotBeReadForAWhileSurvivesAWrite() throws IOException {
    Store store = new Store(folder, each -> each.sql().replace("hush", "***"));
    StoredDefinition source = new StoredDefinition("source", "s", "hush");
    StoredDefinition access =
        new StoredDefinition(StoredDefinition.ACCESS, StoredDefinition.ACCESS, "{}");
    try (Transaction transaction = store.begin(new Cancellation())) {
      transaction.define(source);
      transaction.commit();
    }
    Path secret = new StoreFolder(folder).list("*.secret").get(0);
    try (Transaction write = store.begin(new Cancellation())) {
      Path away = Files.move(secret, folder.resolve("away"));
      try (Transaction accessChange = store.beginAccessChange(new Cancellation())) {
        accessChange.define(access);
        accessChange.commit();
      }
      write.catchUp(new Cancellation());
      Files.move(away, secret);
      write.commit();
    }
    assertThat(new Store(folder).snapshot().definitions()).containsExactly(source, access);
  }

  @Test
  void aSnapshotOutlivesItsFiles() throws IOException {
    Tables.create(new Store(folder), "t", Type.BIGINT, numbers(1000));
    Store reader = new Store(folder);
    Snapshot before = reader.snapshot();
    Tables.create(new Store(folder), "t", Type.BIGINT, List.of(7L));

    assertThat(segments()).hasSize(1);
    assertThat(Tables.read(before, "t", false)).isEqualTo(numbers(1000));
    assertThat(Tables.read(before, "t", true)).isEqualTo(numbers(1000));
    assertThat(Tables.read(reader.snapshot(), "t", false)).containsExactly(7L);
  }

  @Test
  void writersTakeTurnsAndLoseNothing() {
    Tables.create(new Store(folder), "t", Type.BIGINT, List.of());
    CompletableFuture.allOf(
            numbers(12).stream()
                .map(
                    n ->
                        CompletableFuture.runAsync(
                            () -> append(n), task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new))
        .join();
    assertThat(Tables.read(new Store(folder).snapshot(), "t", false))
        .containsExactlyInAnyOrderElementsOf(numbers(12));
  }

  @Test
  void aWaitingWriterCanBeCancelled() {
    Cancellation cancellation = new Cancellation();
    cancellation.cancel("Stopped");
    try (Transaction first = new Store(folder).begin(new Cancellation())) {
      assertFails(SqlState.CANCELLED, "Stopped", () -> new Store(folder).begin(cancellation));
      first.commit();
    }
  }

  @Test
  void everyFlippedByteIsAnErrorOrHarmless() throws IOException {
    List<String> values =
        Stream.concat(numbers(300).stream().map(n -> "v" + n), Stream.of((String) null)).toList();
    Tables.create(new Store(folder), "t", Type.VARCHAR, values);
    for (Path file : List.of(folder.resolve("root"), segments().get(0))) {
      byte[] whole = Files.readAllBytes(file);
      int errors = 0;
      for (int at = 0; at < whole.length; at++) {
        byte[] flipped = whole.clone();
        flipped[at] ^= 0x10;
        Files.write(file, flipped);
        try {
          assertThat(Tables.read(new Store(folder).snapshot(), "t", at % 2 == 0)).isEqualTo(values);
        } catch (CuboidException e) {
          assertThat(e.state()).isEqualTo(SqlState.DAMAGED_FILE);
          assertThat(e).hasMessageContaining(file.toString());
          errors++;
        }
      }
      // Only a form that this read does not use, the bit slices of the lengths, may go unnoticed.
      assertThat(errors).isGreaterThan(whole.length * 8 / 10);
      Files.write(file, whole);
    }
  }

  @Test
  void aShortOrMissingSegmentFailsOnlyItsTable() throws IOException {
    Store store = new Store(folder);
    Tables.create(store, "t", Type.BIGINT, numbers(5000));
    Path file = segments().get(0);
    Tables.create(store, "other", Type.BIGINT, List.of(1L));

    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
    assertFails(
        SqlState.DAMAGED_FILE, "100 bytes", () -> Tables.read(store.snapshot(), "t", false));
    Files.delete(file);
    Snapshot fresh = new Store(folder).snapshot();
    assertFails(SqlState.DAMAGED_FILE, "missing", () -> Tables.read(fresh, "t", false));
    assertThat(Tables.read(fresh, "other", false)).containsExactly(1L);
  }

  @Test
  void aLostRootIsNeverTakenForAnEmptyDatabase() throws IOException {
    Tables.create(new Store(folder), "t", Type.BIGINT, List.of(1L));
    Files.delete(folder.resolve("root"));
    assertFails(
        SqlState.DAMAGED_FILE, "no root", () -> new Store(folder).begin(new Cancellation()));
    assertThat(segments()).hasSize(1);
  }

  @Test
  void otherFormatVersionsHaveTheirOwnMessages() throws IOException {
    Files.write(folder.resolve("root"), new Root(99, List.of(), List.of()).encode());
    assertFails(SqlState.NOT_SUPPORTED, "newer Cuboid", () -> new Store(folder).snapshot());
    Files.write(folder.resolve("root"), new Root(0, List.of(), List.of()).encode());
    assertFails(SqlState.NOT_SUPPORTED, "too old", () -> new Store(folder).snapshot());
  }

  private void append(long value) {
    try (Transaction transaction = new Store(folder).begin(new Cancellation())) {
      Tables.write(transaction.append("t"), Type.BIGINT, List.of(value));
      transaction.commit();
    }
  }

  private List<Path> segments() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".segment")).toList();
    }
  }

  private static List<Long> numbers(int count) {
    return LongStream.range(0, count).boxed().toList();
  }

  private static void assertFails(SqlState state, String message, ThrowingCallable action) {
    assertThatThrownBy(action)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(CuboidException.class, e -> assertThat(e.state()).isEqualTo(state));
  }
}
