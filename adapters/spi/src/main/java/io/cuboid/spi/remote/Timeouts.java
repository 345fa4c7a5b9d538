package io.cuboid.spi.remote;

import io.cuboid.spi.source.SourceDefinition;
import java.time.Duration;

/**
 * How long a server may stay silent before it counts as lost.
 *
 * @param query while it works on a query
 * @param lookup while connecting or listing tables, which no statement can cancel
 */
public record Timeouts(Duration query, Duration lookup) {
  public static final String OPTION = "timeout_seconds";

  /**
   * The timeout for telling a server to stop or free something, which it would in time do by
   * itself.
   */
  public static final Duration CLEANUP = Duration.ofSeconds(2);

  private static final int LOOKUP_SECONDS = 30;

  public static Timeouts of(SourceDefinition definition) {
    String text = definition.options().getOrDefault(OPTION, "600");
    if (!text.matches("[1-9][0-9]{0,5}")) {
      throw definition.refusal("needs a " + OPTION + " from 1 to 999999, not '" + text + "'");
    }
    int seconds = Integer.parseInt(text);
    return new Timeouts(
        Duration.ofSeconds(seconds), Duration.ofSeconds(Math.min(seconds, LOOKUP_SECONDS)));
  }
}
