package io.cuboid.server.net;

import java.time.Duration;

/**
 * What the HTTP server allows its clients.
 *
 * @param connections the logins that may be open at once
 * @param transfer the time for each of: a socket's idling, reading a request, and writing a reply
 * @param lease how long Cuboid's own client, which sends heartbeats, may be silent
 * @param idle the same for any other client
 */
public record HttpLimits(int connections, Duration transfer, Duration lease, Duration idle) {
  public static final HttpLimits DEFAULT =
      new HttpLimits(500, Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofMinutes(10));

  public static final int STATEMENTS = 1_000;
  public static final int LOGIN_BYTES = 64 << 10;
  public static final int HEADER_BYTES = 8 << 10;
  public static final int HEADERS = 64;

  /**
   * The most open sockets: for each connection a request, a heartbeat and a cancellation, and some
   * for clients that have yet to log in.
   */
  public int sockets() {
    return 3 * connections + 16;
  }
}
