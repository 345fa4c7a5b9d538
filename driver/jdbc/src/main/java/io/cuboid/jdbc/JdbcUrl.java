package io.cuboid.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.database.session.Session;
import io.cuboid.database.session.Settings;
import io.cuboid.jdbc.remote.RemoteSession;
import io.cuboid.jdbc.remote.ServerAddress;
import io.cuboid.jdbc.session.DriverSession;
import io.cuboid.jdbc.session.LocalSession;
import io.cuboid.spi.error.SqlState;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@code jdbc:cuboid:} URL, taken apart.
 *
 * @param location a folder, a server after {@code //}, or empty for a temporary database
 * @param shown the URL without its password
 */
record JdbcUrl(String location, Map<String, String> properties, String shown) {
  static final String PREFIX = "jdbc:cuboid:";

  static JdbcUrl parse(String url) {
    String[] halves = url.substring(PREFIX.length()).split("\\?", 2);
    Map<String, String> properties = new HashMap<>();
    List<String> shown = new ArrayList<>();
    for (String pair : halves.length == 1 ? new String[0] : halves[1].split("&", -1)) {
      if (pair.isEmpty()) {
        continue;
      }
      String[] parts = pair.split("=", 2);
      if (parts.length == 1) {
        // The text stays out of the message, since it may be the tail of a password.
        throw SqlState.BAD_ARGUMENT.error(
            "Each property in the URL must be name=value; write %26 for an & in a value");
      }
      String name = parts[0].toLowerCase(Locale.ROOT);
      if (properties.put(name, decode(name, parts[1])) != null) {
        throw SqlState.BAD_ARGUMENT.error("The URL has the property '" + name + "' twice");
      }
      if (!name.equals(Settings.Property.PASSWORD.key())) {
        shown.add(pair);
      }
    }
    String query = shown.isEmpty() ? "" : "?" + String.join("&", shown);
    return new JdbcUrl(halves[0], properties, PREFIX + halves[0] + query);
  }

  /** Connects, with the URL's properties and those given beside it. */
  DriverSession open(Map<String, String> beside) {
    return location.startsWith("//")
        ? RemoteSession.open(ServerAddress.of(location, properties, beside))
        : new LocalSession(Session.open(folder(), Settings.of(properties, beside)));
  }

  private @Nullable Path folder() {
    try {
      return location.isEmpty() ? null : Path.of(location);
    } catch (InvalidPathException e) {
      throw SqlState.BAD_ARGUMENT.error("The URL names no folder: " + e.getMessage(), e);
    }
  }

  private static String decode(String name, String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw SqlState.BAD_ARGUMENT.error(
          "The URL's property '" + name + "' has a stray %; write %25 for a per cent sign");
    }
  }
}
