package io.cuboid.jdbc;

import io.cuboid.jdbc.session.DriverSession;
import io.cuboid.spi.error.SqlState;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection's client info, which for a trusted login is also its session values. */
final class ClientInfo {
  /** JDBC's own names, which tools set on every connection. */
  private static final Set<String> STANDARD =
      Set.of("ApplicationName", "ClientUser", "ClientHostname");

  private final DriverSession session;
  private final Consumer<String> warn;
  private final Properties values = new Properties();

  ClientInfo(DriverSession session, Consumer<String> warn) {
    this.session = session;
    this.warn = warn;
  }

  synchronized Properties all() {
    return (Properties) values.clone();
  }

  synchronized void set(@Nullable String name, @Nullable String value) {
    if (name == null) {
      throw SqlState.BAD_ARGUMENT.error("The name of the client info is null");
    }
    boolean taken = session.offerSessionValue(name, value);
    if (value == null) {
      values.remove(name);
      return;
    }
    values.setProperty(name, value);
    if (!taken && !STANDARD.contains(name)) {
      warn.accept("'" + name + "' is no session value, because the login is not TRUSTED");
    }
  }

  synchronized void replace(@Nullable Properties given) {
    values.stringPropertyNames().forEach(name -> set(name, null));
    if (given != null) {
      given.stringPropertyNames().forEach(name -> set(name, given.getProperty(name)));
    }
  }

  /** Clears what the pool's borrower set, which is all but the application's name. */
  synchronized void endRequest() {
    session.clearSessionValues();
    values.keySet().retainAll(Set.of("ApplicationName"));
  }
}
