package io.cuboid.server.postgres;

import io.cuboid.server.postgres.wire.PostgresLimits;
import io.cuboid.spi.error.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A connection's prepared statements, or its portals. The empty name can be used again at will. */
final class NamedObjects<T> {
  private final Map<String, Kept<T>> kept = new HashMap<>();
  private final String noun;
  private final SqlState unknown;
  private final SqlState duplicate;
  private final Consumer<T> onRemoval;
  private long bytes;

  private record Kept<T>(T value, int bytes) {}

  NamedObjects(String noun, SqlState unknown, SqlState duplicate, Consumer<T> onRemoval) {
    this.noun = noun;
    this.unknown = unknown;
    this.duplicate = duplicate;
    this.onRemoval = onRemoval;
  }

  T get(String name) {
    Kept<T> found = kept.get(name);
    if (found == null) {
      throw unknown.error("There is no " + noun + " '" + name + "'");
    }
    return found.value();
  }

  /**
   * As in PostgreSQL, the previous unnamed object is dropped even if the new one cannot be made.
   */
  void put(String name, int size, Supplier<T> making) {
    if (name.isEmpty()) {
      remove(name);
    } else if (kept.containsKey(name)) {
      throw duplicate.error("The " + noun + " '" + name + "' already exists");
    } else if (kept.size() >= PostgresLimits.NAMES || bytes + size > PostgresLimits.KEPT_BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A connection can keep %d %ss, of %d MB in all"
              .formatted(PostgresLimits.NAMES, noun, PostgresLimits.KEPT_BYTES >> 20));
    }
    kept.put(name, new Kept<>(making.get(), size));
    bytes += size;
  }

  void remove(String name) {
    Kept<T> removed = kept.remove(name);
    if (removed != null) {
      bytes -= removed.bytes();
      onRemoval.accept(removed.value());
    }
  }

  void clear() {
    List.copyOf(kept.keySet()).forEach(this::remove);
  }

  Stream<T> all() {
    return kept.values().stream().map(Kept::value);
  }
}
