package io.cuboid.server.avatica;

import java.time.Duration;

/**
 * How long a connection is kept without a request from its client, since HTTP cannot see a client
 * vanish.
 */
final class Lease {
  private final Duration length;
  private final boolean heartbeats;
  private long heard = System.nanoTime();
  private int waiting;

  /** A client that sends no heartbeats counts as present while it waits for a reply. */
  Lease(Duration length, boolean heartbeats) {
    this.length = length;
    this.heartbeats = heartbeats;
  }

  Duration length() {
    return length;
  }

  synchronized void requestBegan() {
    heard = System.nanoTime();
    waiting++;
  }

  synchronized void requestEnded() {
    heard = System.nanoTime();
    waiting--;
  }

  synchronized boolean hasRunOut() {
    return (heartbeats || waiting == 0) && System.nanoTime() - heard > length.toNanos();
  }
}
