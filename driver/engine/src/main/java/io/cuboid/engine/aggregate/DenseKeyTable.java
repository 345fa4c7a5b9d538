package io.cuboid.engine.aggregate;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.hash.KeyHashTable;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds groups without hashing while every key is an integer, such as an id or a date, and their
 * values lie close together. Each key's distance from the start of its range is a digit of a
 * position in an array, which holds the group. The digit after the range's last stands for NULL.
 */
final class DenseKeyTable {
  private static final int MOST_SLOTS = 1 << 24;
  private static final int SLOTS_ALWAYS_ALLOWED = 1 << 14;

  /** Keys in random order show their whole range long before they fill it. */
  private static final int MOST_SLOTS_PER_GROUP = 64;

  /** The values from {@code least} to {@code least + last}, which may wrap around. */
  private record Range(long least, long last) {
    double radix() {
      return last < 0 ? Double.POSITIVE_INFINITY : (double) last + 2;
    }
  }

  private final KeyHashTable table;
  private List<Range> ranges = List.of();

  /** One more than the group at each position, or 0. */
  private int[] slots = {};

  /** How many of the table's groups are in the slots. Any others were added in another way. */
  private int placed;

  /** The slots that the keys were last found to need. */
  private double needed;

  private int[] positions = {};
  private int[] missedRows = {};

  DenseKeyTable(KeyHashTable table) {
    this.table = table;
    boolean integers =
        table.keys().columns().stream().allMatch(key -> key.type().layout() == Layout.LONG);
    needed = integers ? 0 : Double.POSITIVE_INFINITY;
  }

  /**
   * Writes each row's group, adding new ones to the hash table. Returns false if the keys are too
   * far apart.
   */
  boolean tryAssign(Batch keys, int[] groups) {
    if (needed > allowedSlots()) {
      return false;
    }
    while (ranges.isEmpty() || !placeGroups() || !locate(keys)) {
      if (!widen(keys)) {
        return false;
      }
    }
    if (!readSlots(slots, positions, keys.size(), groups)) {
      addGroups(keys, groups);
    }
    return true;
  }

  long retainedBytes() {
    return 4L * slots.length;
  }

  private long allowedSlots() {
    return Math.min(MOST_SLOTS, SLOTS_ALWAYS_ALLOWED + (long) MOST_SLOTS_PER_GROUP * table.size());
  }

  /** Writes each row's position, and returns whether all keys were within their ranges. */
  private boolean locate(Batch keys) {
    int rows = keys.size();
    positions = positions.length < rows ? new int[rows] : positions;
    Arrays.fill(positions, 0, rows, 0);
    for (int key = 0; key < ranges.size(); key++) {
      if (!addDigit(keys.column(key), ranges.get(key), positions)) {
        return false;
      }
    }
    return true;
  }

  private static boolean addDigit(Vector key, Range range, int[] into) {
    LongVector vector = (LongVector) Vectors.values(key);
    long[] values = vector.values();
    long[] nulls = vector.nulls();
    int[] at = Vectors.positions(key);
    long least = range.least;
    long last = range.last;
    int radix = (int) range.radix();
    int rows = key.size();
    long signs = 0;
    if (nulls == null) {
      for (int row = 0; row < rows; row++) {
        long digit = values[at[row]] - least;
        signs |= digit | (last - digit);
        into[row] = into[row] * radix + (int) digit;
      }
      return signs >= 0;
    }
    for (int row = 0; row < rows; row++) {
      long ifNull = -((nulls[at[row] >>> 6] >>> at[row]) & 1);
      long digit = (values[at[row]] - least) & ~ifNull;
      signs |= digit | (last - digit);
      into[row] = into[row] * radix + (int) (digit | (ifNull & (last + 1)));
    }
    return signs >= 0;
  }

  /** Writes each row's group, or -1 where it is new, and returns whether none was. */
  private static boolean readSlots(int[] slots, int[] positions, int rows, int[] groups) {
    int signs = 0;
    for (int row = 0; row < rows; row++) {
      groups[row] = slots[positions[row]] - 1;
      signs |= groups[row];
    }
    return signs >= 0;
  }

  private void addGroups(Batch keys, int[] groups) {
    missedRows = missedRows.length < keys.size() ? new int[keys.size()] : missedRows;
    int[] rows = missedRows;
    int missed = 0;
    for (int row = 0, size = keys.size(); row < size; row++) {
      rows[missed] = row;
      missed += groups[row] >>> 31;
    }
    int added = 0;
    for (int i = 0; i < missed; i++) {
      int row = rows[i];
      if (slots[positions[row]] == 0) {
        rows[added++] = row;
        slots[positions[row]] = placed + added;
      }
      groups[row] = slots[positions[row]] - 1;
    }
    table.addNew(keys, rows, added);
    placed += added;
  }

  /** Puts the groups that the slots lack there, and returns whether all were within the ranges. */
  private boolean placeGroups() {
    while (placed < table.size()) {
      int count = Math.min(table.size() - placed, KeyHashTable.KEYS_PER_STEP);
      if (!locate(Batches.range(table.keys(), placed, placed + count))) {
        return false;
      }
      for (int i = 0; i < count; i++) {
        slots[positions[i]] = ++placed;
      }
    }
    return true;
  }

  /** Starts afresh with ranges that hold the table's keys and these, unless they are too wide. */
  private boolean widen(Batch keys) {
    List<Range> wider = new ArrayList<>();
    needed = 1;
    for (int key = 0; key < keys.columns().size(); key++) {
      wider.add(widerRange(key, List.of(table.keys().column(key), keys.column(key))));
      needed *= wider.get(key).radix();
    }
    boolean fits = needed <= allowedSlots();
    ranges = fits ? wider : List.of();
    slots = new int[fits ? (int) needed : 0];
    placed = 0;
    return fits;
  }

  /** Leaves room to spare, most of all where the last range ran out, so that widening is rare. */
  private Range widerRange(int key, List<Vector> columns) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (Vector column : columns) {
      LongVector values = (LongVector) Vectors.values(column);
      int[] codes = column instanceof DictionaryVector coded ? coded.codes() : null;
      for (int row = 0, rows = column.size(); row < rows; row++) {
        int at = codes == null ? row : codes[row];
        if (!values.isNull(at)) {
          min = Math.min(min, values.values()[at]);
          max = Math.max(max, values.values()[at]);
        }
      }
    }
    long span = min > max ? 0 : max - min;
    if (span < 0 || span > MOST_SLOTS) {
      return new Range(min, span);
    }
    Range old = ranges.isEmpty() ? new Range(min, span) : ranges.get(key);
    long below = min - old.least < 0 ? span / 2 : span / 16;
    long above = max - old.least > old.last ? span / 2 : span / 16;
    return new Range(min - below, below + span + above);
  }
}
