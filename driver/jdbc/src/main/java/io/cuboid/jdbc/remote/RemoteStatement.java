package io.cuboid.jdbc.remote;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One use of a statement on the server. Closing that statement is how Avatica stops its work; one
 * whose work has ended is kept for the next use, which saves two requests.
 */
final class RemoteStatement {
  private final ServerConnection server;
  private final Queue<Integer> spare;
  private final Cancellation cancellation;
  private final int id;
  private final AtomicBoolean settled = new AtomicBoolean();
  private final Cancellation.Registration registration;

  RemoteStatement(ServerConnection server, Queue<Integer> spare, Cancellation cancellation) {
    this.server = server;
    this.spare = spare;
    this.cancellation = cancellation;
    Integer kept = spare.poll();
    id = kept != null ? kept : server.send("createStatement", Map.of()).orThrow().statementId();
    registration = cancellation.whenCancelled(this::stop);
  }

  /** The reply, unless it reports a failure, which ends this use. */
  AvaticaResponse ask(String request, Map<String, ?> fields) {
    return check(send(request, fields));
  }

  AvaticaResponse send(String request, Map<String, ?> fields) {
    Map<String, Object> message = new HashMap<>(fields);
    message.put("statementId", id);
    try {
      return server.send(request, message);
    } catch (RuntimeException e) {
      abandon();
      throw e;
    }
  }

  AvaticaResponse check(AvaticaResponse response) {
    try {
      return response.orThrow();
    } catch (RuntimeException e) {
      finish();
      if (response.hasState(SqlState.CANCELLED) || response.hasState(SqlState.WRONG_STATE)) {
        // The server knows only that the statement was closed, and not why.
        cancellation.check();
      }
      throw e;
    }
  }

  /** The server has nothing more to do for this use. */
  void finish() {
    registration.close();
    if (settled.compareAndSet(false, true)) {
      spare.add(id);
    }
  }

  /** Stops whatever the server still does for it. */
  void abandon() {
    registration.close();
    stop();
  }

  private void stop() {
    if (settled.compareAndSet(false, true)) {
      server.release("closeStatement", Map.of("statementId", id));
    }
  }
}
