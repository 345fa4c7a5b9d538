package io.cuboid.server.net;

/** One protocol's listener on a database. */
public interface ProtocolServer extends AutoCloseable {
  /** The port that it listens on, which the system chose if 0 was asked for. */
  int port();

  /** Stops listening, ends its clients' sessions, and returns when its threads have ended. */
  @Override
  void close();
}
