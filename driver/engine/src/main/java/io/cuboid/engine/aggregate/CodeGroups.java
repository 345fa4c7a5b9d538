package io.cuboid.engine.aggregate;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * Rows whose keys come from the same dictionaries, grouped by their codes. Each value is then
 * hashed and copied once, not once for each row. A dictionary may repeat a value, so the groups are
 * partial, and merging them does not keep the order of the rows.
 */
final class CodeGroups {
  private static final int MOST_COMBINATIONS = 1 << 23;

  private final List<FlatVector> dictionaries;
  private final GroupTable table;
  private final long[][] buffers;

  /** Starts on the dictionaries of some keys that {@link #suit} it. */
  CodeGroups(Batch keys, GroupLayout layout) {
    dictionaries = keys.columns().stream().map(Vectors::values).toList();
    buffers = new long[dictionaries.size()][0];
    table = new GroupTable(layout.withKeys(Collections.nCopies(dictionaries.size(), Type.INTEGER)));
  }

  static boolean suit(Batch keys) {
    double combinations = 1;
    for (Vector key : keys.columns()) {
      if (!(key instanceof DictionaryVector coded)) {
        return false;
      }
      combinations *= coded.dictionary().size();
    }
    return combinations <= MOST_COMBINATIONS;
  }

  /** Whether the keys that these rows start with have the same dictionaries. */
  boolean takes(Batch rows) {
    for (int key = 0; key < dictionaries.size(); key++) {
      if (!(rows.column(key) instanceof DictionaryVector coded)
          || coded.dictionary() != dictionaries.get(key)) {
        return false;
      }
    }
    return true;
  }

  void add(Batch rows, GroupInput input) {
    List<Vector> columns = new ArrayList<>(rows.columns());
    for (int key = 0; key < dictionaries.size(); key++) {
      int[] codes = Vectors.positions(rows.column(key));
      if (buffers[key].length < rows.size()) {
        buffers[key] = new long[rows.size()];
      }
      long[] integers = buffers[key];
      for (int row = 0, size = rows.size(); row < size; row++) {
        integers[row] = codes[row];
      }
      columns.set(key, new LongVector(Type.INTEGER, integers, null, rows.size()));
    }
    table.add(new Batch(columns, rows.size()), input);
  }

  long neededBytes() {
    return table.neededBytes();
  }

  /** Hands out all the groups with their real keys, in batches by rows and by bytes. */
  void forEachBatch(int batchRows, Consumer<Batch> taker) {
    table.forEachBatch(batchRows, groups -> cut(decode(groups), taker));
  }

  private Batch decode(Batch groups) {
    List<Vector> columns = new ArrayList<>(groups.columns());
    for (int key = 0; key < dictionaries.size(); key++) {
      long[] integers = Vectors.longs(groups.column(key));
      int[] codes = new int[groups.size()];
      Arrays.setAll(codes, row -> (int) integers[row]);
      columns.set(key, new DictionaryVector(codes, dictionaries.get(key), codes.length));
    }
    return new Batch(columns, groups.size());
  }

  private static void cut(Batch groups, Consumer<Batch> taker) {
    int size = groups.size();
    for (int from = 0, count; from < size; from += count) {
      count = Batches.rowsThatFit(groups, Vectors.identity(size), from, size);
      taker.accept(count == size ? groups : groups.slice(from, from + count));
    }
  }
}
