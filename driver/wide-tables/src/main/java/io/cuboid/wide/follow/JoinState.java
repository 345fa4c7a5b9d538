package io.cuboid.wide.follow;

import io.cuboid.spi.type.Type;
import io.cuboid.wide.tree.JoinNode;
import io.cuboid.wide.tree.JoinTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.h2.mvstore.MVMap;
import org.jspecify.annotations.Nullable;

/**
 * The incrementally maintained join. A change only marks the wide rows that it affects as dirty;
 * those of a dimension's change are found through the reverse index. Each dirty row is later joined
 * once, however often it changed.
 */
final class JoinState {
  private static final byte[] PRESENT = {};

  private final StateFile file;
  private final List<JoinNode> nodes;
  private final List<KeyedRows> rows = new ArrayList<>();
  private final List<List<Type>> types = new ArrayList<>();
  private final List<List<Integer>> origins;
  private final int facts;
  private final KeySpace links;

  /**
   * The reverse index. An entry is a dimension's number, a key, and the id of a wide row that looks
   * that key up.
   */
  private final MVMap<byte[], byte[]> reverse;

  private final MVMap<byte[], byte[]> dirtyIds;

  JoinState(JoinTree tree, StateFile file) {
    this.file = file;
    nodes = tree.nodes();
    for (JoinNode node : nodes) {
      rows.add(new KeyedRows(file, node, rows.size()));
      types.add(node.scan().types());
    }
    origins = IntStream.range(0, tree.joinedTypes().size()).mapToObj(tree::origins).toList();
    facts = (int) nodes.stream().filter(JoinNode::fact).count();
    links = KeySpace.ofLinks(file);
    reverse = file.map("reverse");
    dirtyIds = file.map("marked");
  }

  void change(int node, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after) {
    if (!Arrays.deepEquals(before, after)) {
      file.clearCheckpoint();
      rows.get(node)
          .change(before, after, node < facts ? this::mark : key -> markFactsOf(node, key));
      file.saveIfOverBudget();
    }
  }

  void endTransaction() {
    rows.forEach(KeyedRows::requireUnique);
  }

  /** The ids, in order, of the wide rows that may have been inserted, deleted or updated. */
  Iterator<byte[]> dirtyIds() {
    return StateFile.keys(dirtyIds);
  }

  void clearDirty() {
    dirtyIds.clear();
  }

  /** A wide row's joined columns, or null if no fact has it. This updates the reverse index. */
  @Nullable Object @Nullable [] join(byte[] id) {
    @Nullable Object[] joined = new Object[origins.size()];
    boolean exists = false;
    for (int fact = 0; fact < facts; fact++) {
      exists |= copy(fact, id, joined);
    }
    byte[][] keys = new byte[nodes.size() - facts][];
    for (int node = facts; exists && node < nodes.size(); node++) {
      byte[] key =
          ValueCodec.key(
              joined,
              nodes.get(node).partners().stream().map(column -> origin(column, joined)).toList());
      if (key != null) {
        keys[node - facts] = key;
        copy(node, key, joined);
      }
    }
    relink(id, keys, exists);
    file.saveIfOverBudget();
    return exists ? joined : null;
  }

  private int origin(int column, @Nullable Object[] joined) {
    for (int origin : origins.get(column)) {
      if (joined[origin] != null) {
        return origin;
      }
    }
    return column;
  }

  private boolean copy(int node, byte[] key, @Nullable Object[] joined) {
    byte[] row = rows.get(node).get(key);
    if (row != null) {
      ValueCodec.decode(row, types.get(node), joined, nodes.get(node).offset());
    }
    return row != null;
  }

  private void relink(byte[] id, byte[][] keys, boolean exists) {
    byte[] now = exists ? ValueCodec.encode((Object[]) keys) : null;
    byte[] earlier = links.get(id);
    if (Arrays.equals(earlier, now)) {
      return;
    }
    links.put(id, now);
    @Nullable Object[] old = new Object[keys.length];
    if (earlier != null) {
      ValueCodec.decode(earlier, Collections.nCopies(keys.length, Type.VARBINARY), old, 0);
    }
    for (int at = 0; at < keys.length; at++) {
      if (!Objects.deepEquals(old[at], keys[at])) {
        if (old[at] instanceof byte[] key) {
          reverse.remove(ValueCodec.concat(entries(facts + at, key), id));
        }
        if (keys[at] != null) {
          reverse.put(ValueCodec.concat(entries(facts + at, keys[at]), id), PRESENT);
        }
      }
    }
  }

  private void markFactsOf(int node, byte[] key) {
    byte[] start = entries(node, key);
    for (Iterator<byte[]> entries = StateFile.keys(reverse, start); entries.hasNext(); ) {
      byte[] entry = entries.next();

      mark(Arrays.copyOfRange(entry, start.length, entry.length));
      file.saveIfOverBudget();
    }
  }

  private void mark(byte[] id) {
    dirtyIds.put(id, PRESENT);
  }

  private static byte[] entries(int node, byte[] key) {
    return ValueCodec.concat(new byte[] {(byte) node}, key);
  }
}
