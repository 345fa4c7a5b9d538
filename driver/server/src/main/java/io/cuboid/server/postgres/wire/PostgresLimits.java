package io.cuboid.server.postgres.wire;

import java.time.Duration;

/**
 * What one client may take.
 *
 * @param connections that have logged in, of all clients together
 * @param login from connecting until the session is open
 * @param message from a message's first byte to its last
 * @param unread how long a client may leave a result unread
 */
public record PostgresLimits(int connections, Duration login, Duration message, Duration unread) {
  public static final PostgresLimits DEFAULT =
      new PostgresLimits(
          500, Duration.ofSeconds(30), Duration.ofSeconds(60), Duration.ofMinutes(10));

  /** Bytes in a message before the login has succeeded. */
  public static final int LOGIN_BYTES = 10_000;

  public static final int MESSAGE_BYTES = 16 << 20;

  /** Prepared statements of one connection, and likewise its portals. */
  public static final int NAMES = 1_000;

  /**
   * The most bytes in the messages that made a connection's prepared statements, and likewise its
   * portals.
   */
  public static final int KEPT_BYTES = 64 << 20;
}
