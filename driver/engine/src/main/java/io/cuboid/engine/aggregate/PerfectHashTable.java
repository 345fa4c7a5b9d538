package io.cuboid.engine.aggregate;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.hash.KeyHashTable;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Finds groups without hashing while every key is dictionary-coded and has few values.
 *
 * <p>Keys with small dictionaries share one {@link GroupKeyEncoder}, and each other key has its
 * own. A row's numbers from the encoders are the digits of a position in an array, which holds the
 * group. A new value has the number 0, and no position with such a digit is ever filled, so one
 * test finds every row that needs the hash table. With one encoder no array is needed, since its
 * numbers are the groups.
 */
final class PerfectHashTable {
  private static final int MOST_SLOTS = 1 << 22;

  /**
   * The most combinations of codes that keys may have to share an encoder. It numbers them again
   * whenever a dictionary changes, which must stay cheap.
   */
  private static final int MOST_SHARED_CODES = 1 << 12;

  private final KeyHashTable table;
  private final List<KeyHashTable> digitValues = new ArrayList<>();
  private List<GroupKeyEncoder> encoders = List.of();
  private int[] radixes = {};
  private int[] missedRows = {};
  private boolean abandoned;

  /** One more than the group at each position, or 0. */
  private int[] slots = new int[1];

  PerfectHashTable(KeyHashTable table) {
    this.table = table;
  }

  /**
   * Writes each row's group, adding new ones to the hash table. Returns false if the keys do not
   * suit a perfect hash.
   */
  boolean tryAssign(Batch keys, int[] groups) {
    for (Vector key : keys.columns()) {
      if (abandoned || !(key instanceof DictionaryVector)) {
        return false;
      }
    }
    if (encoders.isEmpty()) {
      chooseDigits(keys);
    }
    for (GroupKeyEncoder encoder : encoders) {
      if (!encoder.read(keys)) {
        return false;
      }
    }
    return lookUp(keys.size(), groups) || resolveMisses(keys, groups);
  }

  /** The size of the largest hash table in which it looks up codes. */
  int mostValues() {
    int most = 0;
    for (GroupKeyEncoder encoder : encoders) {
      most = Math.max(most, encoder.size());
    }
    return most;
  }

  long retainedBytes() {
    long bytes = 4L * slots.length;
    for (GroupKeyEncoder encoder : encoders) {
      bytes += encoder.retainedBytes();
    }
    for (KeyHashTable values : digitValues) {
      bytes += values.retainedBytes();
    }
    return bytes;
  }

  private void chooseDigits(Batch keys) {
    List<int[]> columns = new ArrayList<>();
    BitSet shared = new BitSet();
    long sharedCodes = 1;
    for (int key = 0; key < keys.columns().size(); key++) {
      long codes = sharedCodes * Vectors.values(keys.column(key)).size();
      if (codes <= MOST_SHARED_CODES) {
        shared.set(key);
        sharedCodes = codes;
      } else {
        columns.add(new int[] {key});
      }
    }
    if (!shared.isEmpty()) {
      columns.add(shared.stream().toArray());
    }
    encoders = new ArrayList<>();
    for (int[] own : columns) {
      encoders.add(
          new GroupKeyEncoder(
              own, columns.size() == 1 ? table : newValues(Batches.pick(keys, own))));
    }
    radixes = new int[encoders.size()];
  }

  private KeyHashTable newValues(Batch keys) {
    KeyHashTable values = new KeyHashTable(keys.columns().stream().map(Vector::type).toList());
    digitValues.add(values);
    return values;
  }

  /** Writes each row's group, or -1 where it is unknown, and returns whether all were known. */
  private boolean lookUp(int rows, int[] groups) {
    // One short loop for each step runs faster than a longer loop for several.
    encoders.get(0).writeNumbers(rows, groups);
    if (encoders.size() > 1) {
      for (int i = 1, weight = radixes[0]; i < encoders.size(); weight *= radixes[i++]) {
        encoders.get(i).addNumbers(weight, rows, groups);
      }
      readSlots(slots, rows, groups);
    }
    return decrement(groups, rows);
  }

  private static void readSlots(int[] slots, int rows, int[] positions) {
    for (int row = 0; row < rows; row++) {
      positions[row] = slots[positions[row]];
    }
  }

  /** Subtracts one from each number, and returns whether none became negative. */
  private static boolean decrement(int[] numbers, int rows) {
    int signs = 0;
    for (int row = 0; row < rows; row++) {
      signs |= --numbers[row];
    }
    return signs >= 0;
  }

  /**
   * Finds the groups of the rows that missed, through the hash table. Gives up for good, returning
   * false, if the keys have too many values.
   */
  private boolean resolveMisses(Batch keys, int[] groups) {
    missedRows = missedRows.length < keys.size() ? new int[keys.size()] : missedRows;
    int[] missed = missedRows;
    int count = 0;
    for (int row = 0; row < keys.size(); row++) {
      missed[count] = row;
      count += groups[row] >>> 31;
    }
    for (GroupKeyEncoder encoder : encoders) {
      encoder.assignNumbers(keys, missed, count);
    }
    if (encoders.size() == 1) {
      return lookUp(keys.size(), groups);
    }
    if (!makeRoom()) {
      abandoned = true;
      encoders = List.of();
      digitValues.clear();
      slots = new int[0];
      return false;
    }
    fillSlots(keys, missed, count, groups);
    return true;
  }

  private void fillSlots(Batch keys, int[] missed, int count, int[] groups) {
    int unknown = 0;
    for (int i = 0; i < count; i++) {
      int row = missed[i];
      groups[row] = slots[position(row)] - 1;
      missed[unknown] = row;
      unknown += groups[row] >>> 31;
    }
    if (unknown == 0) {
      return;
    }
    int[] found = new int[unknown];
    table.insert(keys.select(missed, unknown), found);
    for (int i = 0; i < unknown; i++) {
      groups[missed[i]] = found[i];
      slots[position(missed[i])] = found[i] + 1;
    }
  }

  private int position(int row) {
    int position = 0;
    for (int i = radixes.length - 1; i >= 0; i--) {
      position = position * radixes[i] + encoders.get(i).number(row);
    }
    return position;
  }

  /**
   * Gives more room to the encoders whose numbers have outgrown their radix, which empties the
   * array.
   */
  private boolean makeRoom() {
    boolean widened = false;
    long size = 1;
    for (int i = 0; i < radixes.length; i++) {
      int values = encoders.get(i).size();
      if (values >= radixes[i]) {
        radixes[i] = values + 1 + values / 4;
        widened = true;
      }
      size *= radixes[i];
      if (size > MOST_SLOTS) {
        return false;
      }
    }
    if (widened) {
      slots = new int[(int) size];
    }
    return true;
  }
}
