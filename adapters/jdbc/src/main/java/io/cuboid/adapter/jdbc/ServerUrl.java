package io.cuboid.adapter.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.type.Names;
import java.net.URL;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The URLs that a bundled driver is given: one host, and only properties known to be safe.
 *
 * @param schemes the first is the one that messages show
 * @param ignored common in URLs copied from applications, and about what Cuboid settles itself
 */
record ServerUrl(List<String> schemes, int usualPort, List<String> passedOn, List<String> ignored) {
  private static final Pattern URL =
      Pattern.compile(
          "jdbc:(?<scheme>\\w+)://"
              + "(?<place>(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?/[^/?]+)"
              + "(?:\\?(?<properties>.*))?");

  /** Whether no part of the URL waits to be read from the environment. */
  static boolean isFixed(SourceDefinition definition) {
    return !definition.options().getOrDefault("url", "").contains("${");
  }

  /** A source's zone: its option's, else the one that any URL names, else the database's. */
  static ZoneId zone(Optional<String> inUrl, SourceDefinition definition) {
    if (inUrl.isEmpty() || definition.options().containsKey(SourceDefinition.TIME_ZONE)) {
      return definition.zone();
    }
    try {
      // A plus is an offset's sign, whether or not it was escaped.
      String name = URLDecoder.decode(inUrl.get().replace("+", "%2B"), UTF_8);
      return name.equalsIgnoreCase("LOCAL")
          ? ZoneId.systemDefault()
          : ZoneId.of(name.replaceFirst("([+-])(\\d:)", "$10$2"), ZoneId.SHORT_IDS);
    } catch (DateTimeException | IllegalArgumentException e) {
      throw definition.refusal(
          "cannot tell a zone from '%s' in its url; name one there or in the option time_zone, such as Asia/Shanghai or +08:00"
              .formatted(inUrl.get()));
    }
  }

  /** Refuses a bad URL, unless a part of it is read only at connect time. */
  void check(SourceDefinition definition) {
    if (isFixed(definition)) {
      place(definition, new Properties());
    }
  }

  /**
   * The host, port and database; the URL's properties go into {@code properties}. No message
   * repeats the URL, which may hold a password.
   */
  String place(SourceDefinition definition, Properties properties) {
    Matcher parts = URL.matcher(definition.option("url").orElseThrow());
    if (!parts.matches() || !schemes.contains(parts.group("scheme"))) {
      throw definition.refusal(
          "needs a url like 'jdbc:%s://host:%d/database', with one host and no login"
              .formatted(schemes.get(0), usualPort));
    }
    String query = parts.group("properties");
    for (String pair : query == null ? new String[0] : query.split("&", -1)) {
      String[] sides = pair.split("=", 2);
      Optional<String> known = Names.find(sides[0], passedOn);
      if (known.isPresent()) {
        properties.setProperty(known.get(), sides.length > 1 ? sides[1] : "");
      } else if (!pair.isEmpty() && Names.find(sides[0], ignored).isEmpty()) {
        throw definition.refusal(
            "does not take the url property '%s', only %s; user and password are options"
                .formatted(sides[0], passedOn));
      }
    }
    return parts.group("place");
  }
}
