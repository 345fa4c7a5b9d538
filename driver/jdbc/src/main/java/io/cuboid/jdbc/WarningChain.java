package io.cuboid.jdbc;

import java.sql.SQLWarning;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A chain of {@link SQLWarning}s. It takes each message once, since few callers ever clear it. */
final class WarningChain {
  private static final String STATE = "01000";

  private final Set<String> messages = new HashSet<>();
  private @Nullable SQLWarning first;

  synchronized void add(String message) {
    if (!messages.add(message)) {
      return;
    }
    SQLWarning warning = new SQLWarning(message, STATE);
    if (first == null) {
      first = warning;
    } else {
      first.setNextWarning(warning);
    }
  }

  synchronized @Nullable SQLWarning first() {
    return first;
  }

  synchronized void clear() {
    messages.clear();
    first = null;
  }
}
