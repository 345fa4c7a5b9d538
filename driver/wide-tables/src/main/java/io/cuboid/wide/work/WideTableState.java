package io.cuboid.wide.work;

import io.cuboid.columnar.Snapshot;
import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.Transaction;
import io.cuboid.spi.change.LogPosition;
import io.cuboid.spi.error.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a wide table beside its rows, and committed with them.
 *
 * @param id tells it from any other that has had its name
 * @param started whether it is meant to run
 * @param onFlink whether it was last started there
 * @param failure why it has halted, or empty
 * @param contents null until it is first built
 */
public record WideTableState(
    String id,
    boolean started,
    boolean onFlink,
    String failure,
    @Nullable Contents contents,
    @Nullable Job job) {
  public static final String KIND = "wide table state";

  /**
   * The source state that the stored rows reflect.
   *
   * @param generation changes with each change that replaying the log could not repeat
   * @param asOf in milliseconds since 1970
   */
  public record Contents(
      String generation, Map<String, String> assumptions, LogPosition position, long asOf) {}

  /**
   * A job on Flink.
   *
   * @param sql without its secrets
   * @param steps the state of each step of its last publishing
   * @param id empty unless it is published
   * @param savepoint from which it goes on, or empty
   */
  public record Job(
      String gateway,
      String source,
      String table,
      List<String> sql,
      Map<String, String> steps,
      String id,
      String savepoint) {
    public Job at(String newId, String newSavepoint) {
      return new Job(gateway, source, table, sql, steps, newId, newSavepoint);
    }

    public Job with(List<String> newSql, Map<String, String> newSteps) {
      return new Job(gateway, source, table, newSql, newSteps, id, savepoint);
    }

    public String target() {
      return source + "." + table;
    }
  }

  public static WideTableState fresh() {
    return new WideTableState(UUID.randomUUID().toString(), false, false, "", null, null);
  }

  public static Optional<WideTableState> of(String name, Snapshot snapshot) {
    return snapshot.definitions().stream()
        .filter(each -> each.kind().equals(KIND) && each.name().equalsIgnoreCase(name))
        .findFirst()
        .map(stored -> RecordJson.read(stored.sql(), WideTableState.class).orElseThrow());
  }

  public static WideTableState require(String name, Snapshot snapshot) {
    return of(name, snapshot)
        .orElseThrow(
            () -> SqlState.UNKNOWN_TABLE.error("The wide table '" + name + "' was dropped"));
  }

  public static List<String> names(Snapshot snapshot) {
    return snapshot.definitions().stream()
        .filter(each -> each.kind().equals(KIND))
        .map(StoredDefinition::name)
        .toList();
  }

  public void save(String name, Transaction transaction) {
    transaction.define(new StoredDefinition(KIND, name, RecordJson.write(this)));
  }

  public WideTableState starting(boolean flink) {
    return new WideTableState(id, true, flink, "", contents, job);
  }

  public WideTableState stopped() {
    return new WideTableState(id, false, onFlink, failure, contents, job);
  }

  public WideTableState failing(String reason) {
    return new WideTableState(id, started, onFlink, reason, contents, job);
  }

  public WideTableState with(Contents newContents) {
    return new WideTableState(id, started, false, "", newContents, job);
  }

  public WideTableState with(Job newJob) {
    return new WideTableState(id, started, onFlink, failure, contents, newJob);
  }

  public Job requireJob() {
    return Objects.requireNonNull(job);
  }
}
