package io.cuboid.wide.follow;

import io.cuboid.wide.tree.JoinNode;
import org.h2.mvstore.MVMap;
import org.jspecify.annotations.Nullable;

/**
 * A map of bytes within a shared {@link MVMap}. Key spaces that share a map keep one key's entries
 * side by side, so that a change of one fact reads and writes one page.
 */
record KeySpace(MVMap<byte[], byte[]> map, byte number) {
  private static final int LINKS = -1;
  private static final int PLACES = -2;

  /** A table's rows, by their key. */
  static KeySpace ofRows(StateFile file, JoinNode node, int number) {
    return new KeySpace(file.map(node.fact() ? "facts" : "dimension " + number), (byte) number);
  }

  /** The keys under which each wide row last looked its dimensions up. */
  static KeySpace ofLinks(StateFile file) {
    return new KeySpace(file.map("facts"), (byte) LINKS);
  }

  /** Where each wide row is stored. */
  static KeySpace ofPlaces(StateFile file) {
    return new KeySpace(file.map("facts"), (byte) PLACES);
  }

  byte @Nullable [] get(byte[] key) {
    return map.get(ValueCodec.concat(key, number));
  }

  /** Null removes the entry. Returns the one that was there. */
  byte @Nullable [] put(byte[] key, byte @Nullable [] value) {
    return value == null
        ? map.remove(ValueCodec.concat(key, number))
        : map.put(ValueCodec.concat(key, number), value);
  }
}
