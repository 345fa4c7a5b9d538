package io.cuboid.server.net;

/** The server of one protocol, listening on one port. */
public interface ProtocolServer extends AutoCloseable {
  /** The port that it listens on, which the system chose if 0 was asked for. */
  int port();

  /** Stops listening, ends its clients' sessions, and returns when its threads have ended. */
  @Override
  void close();
}
