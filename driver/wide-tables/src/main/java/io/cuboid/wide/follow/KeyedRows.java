package io.cuboid.wide.follow;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.wide.tree.JoinNode;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.h2.mvstore.MVMap;
import org.jspecify.annotations.Nullable;

/**
 * One table's used columns, by key. A fact whose key has a NULL joins nothing and is a wide row by
 * itself, so it gets an id from its values and its number among its equals.
 */
final class KeyedRows {
  private static final int MAX_DOUBLES = 100_000;

  private final JoinNode node;
  private final int number;
  private final KeySpace rows;
  private final MVMap<byte[], byte[]> keylessCounts;

  /** Duplicate rows of a key. Without a unique index, a transaction may have some for a while. */
  private final Map<ByteBuffer, List<byte[]>> doubles = new HashMap<>();

  private List<Object> lastDoubled = List.of();

  KeyedRows(StateFile file, JoinNode node, int number) {
    this.node = node;
    this.number = number;
    rows = KeySpace.ofRows(file, node, number);
    keylessCounts = file.map("keyless");
  }

  byte @Nullable [] get(byte[] key) {
    return rows.get(key);
  }

  /** Applies a change, and gives {@code touched} the keys of the old row and of the new one. */
  void change(
      @Nullable Object @Nullable [] before,
      @Nullable Object @Nullable [] after,
      Consumer<byte[]> touched) {
    byte[] from = before == null ? null : key(before, false);
    byte[] to = after == null ? null : key(after, true);
    if (after != null && from != null && Arrays.equals(from, to) && doubles.isEmpty()) {
      requireKnown(rows.put(from, ValueCodec.encode(after)));
      touched.accept(from);
      return;
    }
    if (before != null && from != null) {
      remove(from, ValueCodec.encode(before));
      touched.accept(from);
    }
    if (after != null && to != null) {
      add(to, after);
      touched.accept(to);
    }
  }

  /** Fails if a key still has duplicates. Call it at the end of each source transaction. */
  void requireUnique() {
    if (!doubles.isEmpty()) {
      throw notUnique(node, lastDoubled);
    }
  }

  static CuboidException notUnique(JoinNode node, List<Object> key) {
    return SqlState.BAD_DATA.error(
        "%s has several rows whose %s is %s, so its link would repeat facts"
            .formatted(node.table(), node.keyNames(), key));
  }

  static List<Object> keyValues(JoinNode node, @Nullable Object[] row) {
    return node.key().stream().map(column -> Objects.requireNonNull(row[column])).toList();
  }

  private void add(byte[] key, @Nullable Object[] row) {
    byte[] earlier = rows.put(key, ValueCodec.encode(row));
    if (earlier != null) {
      lastDoubled = keyValues(node, row);
      doubles.computeIfAbsent(ByteBuffer.wrap(key), unused -> new ArrayList<>()).add(earlier);
      if (doubles.size() > MAX_DOUBLES) {
        requireUnique();
      }
    }
  }

  private void remove(byte[] key, byte[] row) {
    List<byte[]> others = doubles.get(ByteBuffer.wrap(key));
    if (others == null) {
      requireKnown(rows.put(key, null));
      return;
    }
    int same =
        IntStream.range(0, others.size())
            .filter(at -> Arrays.equals(others.get(at), row))
            .findFirst()
            .orElse(-1);
    byte[] taken = others.remove(Math.max(same, 0));
    if (same < 0) {
      rows.put(key, taken);
    }
    if (others.isEmpty()) {
      doubles.remove(ByteBuffer.wrap(key));
    }
  }

  private void requireKnown(byte @Nullable [] row) {
    if (row == null) {
      throw SqlState.WRONG_STATE.error(
          "The binlog changes a row of "
              + node.table()
              + " that it never showed, so some writes bypass it");
    }
  }

  private byte @Nullable [] key(@Nullable Object[] row, boolean coming) {
    byte[] key = ValueCodec.key(row, node.key());
    if (key != null || !node.fact()) {
      return key;
    }
    byte[] values =
        ValueCodec.concat(new byte[] {ValueCodec.NO_VALUE, (byte) number}, ValueCodec.encode(row));
    byte[] stored = keylessCounts.get(values);
    long before = stored == null ? 0 : new BigInteger(stored).longValue();
    long after = before + (coming ? 1 : -1);
    if (after > 0) {
      keylessCounts.put(values, BigInteger.valueOf(after).toByteArray());
    } else {
      keylessCounts.remove(values);
    }
    return ValueCodec.concat(values, ValueCodec.encode(Math.max(before, after)));
  }
}
