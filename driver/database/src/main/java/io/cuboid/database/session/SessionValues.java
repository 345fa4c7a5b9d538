package io.cuboid.database.session;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What {@code SESSION_VALUE} gives, by the key of its name. Safe for any number of threads. */
public final class SessionValues {
  private final Map<String, String> lasting = new HashMap<>();

  /** Those of {@code SET LOCAL}, which hide the others. An empty one is NULL. */
  private final Map<String, Optional<String>> local = new HashMap<>();

  synchronized Map<String, String> all() {
    Map<String, String> all = new HashMap<>(lasting);
    local.forEach((name, value) -> all.compute(name, (key, hidden) -> value.orElse(null)));
    return Map.copyOf(all);
  }

  synchronized void set(String key, Optional<String> value) {
    local.remove(key);
    lasting.compute(key, (name, before) -> value.orElse(null));
  }

  synchronized void setLocal(String key, Optional<String> value) {
    local.put(key, value);
  }

  /** Returns what brings the local values back to how they are now, for a savepoint. */
  public synchronized Runnable markLocal() {
    Map<String, Optional<String>> marked = Map.copyOf(local);
    return () -> replaceLocal(marked);
  }

  /** For the end of a transaction. */
  public void clearLocal() {
    replaceLocal(Map.of());
  }

  public synchronized void clear() {
    lasting.clear();
    local.clear();
  }

  private synchronized void replaceLocal(Map<String, Optional<String>> values) {
    local.clear();
    local.putAll(values);
  }
}
