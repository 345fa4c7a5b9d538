package io.cuboid.server.net;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;

/** The client of an HTTP request, which waits for its reply. */
public interface HttpPeer {
  String address();

  /** The server's port that it connected to. */
  int port();

  /**
   * Does work on another thread, so that this one can see the client hang up.
   *
   * @throws IOException if it has, which leaves the work for the caller to stop
   * @throws ExecutionException if the work fails
   */
  <T> T await(Callable<T> work) throws IOException, ExecutionException;

  /** Ends the connection, so that a reply which has begun cannot pass for a whole one. */
  void hangUp();
}
