package io.cuboid.wide.follow;

import io.cuboid.spi.type.Type;
import io.cuboid.wide.tree.JoinNode;
import io.cuboid.wide.tree.PlanRunner;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.h2.mvstore.MVMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds what has changed in a table without a change log, by comparing it with the previous poll.
 */
final class TablePoller {
  private final StateFile file;
  private final JoinState joins;

  /** A hash of each table's rows at the previous poll, by which most polls end early. */
  private final Map<Integer, BigInteger> hashes = new HashMap<>();

  TablePoller(StateFile file, JoinState joins) {
    this.file = file;
    this.joins = joins;
  }

  /** Returns whether anything changed. A table that cannot be read whole changes nothing. */
  boolean poll(JoinNode node, int number, PlanRunner runner) {
    if (hashes.containsKey(number)
        && read(node, runner, (row, encoded) -> {}).equals(hashes.get(number))) {
      return false;
    }
    // Both map a key and a row to the number of such rows.
    MVMap<byte[], byte[]> last = file.map("polled " + number);
    MVMap<byte[], byte[]> now = file.map("reading");
    now.clear();
    BigInteger hash = read(node, runner, (row, encoded) -> add(node, row, encoded, now));
    boolean lost = apply(node, number, last, now, false);
    boolean gained = apply(node, number, now, last, true);
    now.clear();
    hashes.put(number, hash);
    return lost || gained;
  }

  private static BigInteger read(
      JoinNode node, PlanRunner runner, BiConsumer<@Nullable Object[], byte[]> rows) {
    MessageDigest digest = sha256();
    BigInteger[] sum = {BigInteger.ZERO};
    runner.forEachRow(
        node.scan(),
        row -> {
          byte[] encoded = ValueCodec.encode(row);
          sum[0] = sum[0].add(new BigInteger(1, digest.digest(encoded)));
          rows.accept(row, encoded);
        });
    return sum[0];
  }

  private void add(
      JoinNode node, @Nullable Object[] row, byte[] encoded, MVMap<byte[], byte[]> reading) {
    byte[] key = ValueCodec.key(row, node.key());
    byte[] start = ValueCodec.encode((Object) key);
    byte[] next = reading.ceilingKey(start);
    if (key != null && next != null && ValueCodec.startsWith(next, start)) {
      throw KeyedRows.notUnique(node, KeyedRows.keyValues(node, row));
    }
    byte[] entry = ValueCodec.concat(start, encoded);
    reading.put(entry, BigInteger.valueOf(count(reading, entry) + 1).toByteArray());
    file.saveIfOverBudget();
  }

  /** Takes out, or puts in, the rows of which {@code more} has more than {@code fewer}. */
  private boolean apply(
      JoinNode node,
      int number,
      MVMap<byte[], byte[]> more,
      MVMap<byte[], byte[]> fewer,
      boolean coming) {
    List<Type> types =
        Stream.concat(Stream.of(Type.VARBINARY), node.scan().types().stream()).toList();
    MVMap<byte[], byte[]> last = coming ? fewer : more;
    MVMap<byte[], byte[]> now = coming ? more : fewer;
    boolean changed = false;
    for (Iterator<byte[]> entries = StateFile.keys(more); entries.hasNext(); ) {
      byte[] entry = entries.next();
      long surplus = count(more, entry) - count(fewer, entry);
      if (surplus > 0) {
        changed = true;
        @Nullable Object[] values = new Object[types.size()];
        ValueCodec.decode(entry, types, values, 0);
        @Nullable Object[] row = Arrays.copyOfRange(values, 1, values.length);
        for (long copy = 0; copy < surplus; copy++) {
          joins.change(number, coming ? null : row, coming ? row : null);
        }
        byte[] count = now.get(entry);
        byte[] unused = count == null ? last.remove(entry) : last.put(entry, count);
      }
    }
    return changed;
  }

  private static long count(MVMap<byte[], byte[]> reading, byte[] entry) {
    byte[] count = reading.get(entry);
    return count == null ? 0 : new BigInteger(count).longValue();
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
