package io.cuboid.server.postgres.catalog;

import io.cuboid.server.postgres.statement.SessionState;
import java.util.Collection;
import java.util.List;

/**
 * What the catalog knows of a connection, and of the others of its user.
 *
 * @param database the name that the client asked for
 * @param all a live view of every user's connections
 */
public record ConnectionInfo(String database, Peer own, Collection<? extends Peer> all) {
  /** One connection. */
  public interface Peer {
    int processId();

    String user();

    SessionState state();

    boolean isBusy();

    void cancel();

    void terminate();
  }

  List<Peer> peers() {
    return all.stream()
        .<Peer>map(peer -> peer)
        .filter(peer -> peer.user().equalsIgnoreCase(own.user()))
        .toList();
  }
}
