package io.cuboid.database.execution;

import io.cuboid.database.security.Authenticator;
import io.cuboid.database.security.Rights;
import io.cuboid.database.system.SystemTable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The statements that are running in this process. Safe for any number of threads. */
public final class QueryRegistry {
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, Entry> running = new ConcurrentSkipListMap<>();

  /** A statement as it is listed. */
  public interface Running {
    Authenticator.Login login();

    /** Its text, without secrets. */
    String sql();

    /** {@code waiting} for a turn, {@code running}, or {@code idle} until its client reads on. */
    String state();

    void abort(String reason);
  }

  private record Entry(Instant started, Running statement) {}

  /** Returns the id with which to {@link #remove} it. */
  public long add(Running statement) {
    long id = lastId.incrementAndGet();
    running.put(id, new Entry(Instant.now(), statement));
    return id;
  }

  public void remove(long id) {
    running.remove(id);
  }

  public List<Running> all() {
    return running.values().stream().map(Entry::statement).toList();
  }

  /** Whether the user had such a statement to cancel. */
  public boolean cancel(String id, Rights rights) {
    Optional<Entry> found =
        visible(rights)
            .filter(each -> each.getKey().toString().equals(id))
            .map(Map.Entry::getValue)
            .findFirst();
    found.ifPresent(entry -> entry.statement.abort("The query was cancelled by cancel_query"));
    return found.isPresent();
  }

  public SystemTable listing(Rights rights, ZoneId zone) {
    return new SystemTable(
        "queries",
        SystemTable.declared(
            "id BIGINT, user_name, client, started_at TIMESTAMP, millis BIGINT, state, sql"),
        filter -> visible(rights).map(each -> row(each.getKey(), each.getValue(), zone)));
  }

  private Stream<Map.Entry<Long, Entry>> visible(Rights rights) {
    return running.entrySet().stream()
        .filter(
            each ->
                rights.isAdmin() || each.getValue().statement.login().user().equals(rights.user()));
  }

  private static SystemTable.Row row(long id, Entry entry, ZoneId zone) {
    return SystemTable.Row.of(
        id,
        entry.statement.login().user(),
        entry.statement.login().client(),
        LocalDateTime.ofInstant(entry.started.truncatedTo(ChronoUnit.MILLIS), zone),
        Duration.between(entry.started, Instant.now()).toMillis(),
        entry.statement.state(),
        entry.statement.sql());
  }
}
