package io.cuboid.database.execution;

import io.cuboid.database.security.Authenticator;
import io.cuboid.database.security.Rights;
import java.time.Instant;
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

    /** {@code waiting} for a slot, {@code running}, or {@code idle} until its client reads on. */
    String state();

    void abort(String reason);
  }

  /** A row of {@code system.queries}. */
  public record Entry(long id, Instant started, Running statement) {}

  /** Returns the id with which to {@link #remove} it. */
  public long add(Running statement) {
    long id = lastId.incrementAndGet();
    running.put(id, new Entry(id, Instant.now(), statement));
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
        visibleTo(rights).filter(entry -> Long.toString(entry.id).equals(id)).findFirst();
    found.ifPresent(entry -> entry.statement.abort("The query was cancelled by cancel_query"));
    return found.isPresent();
  }

  public Stream<Entry> visibleTo(Rights rights) {
    return running.values().stream()
        .filter(entry -> rights.isAdmin() || entry.statement.login().user().equals(rights.user()));
  }
}
