package io.cuboid.engine.aggregate;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.hash.KeyHashTable;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives dense numbers, from 1, to the values of one dictionary-coded group key, or to the
 * combinations of several, across all the dictionaries they arrive in. A code that has no number
 * yet reads as 0.
 */
final class GroupKeyEncoder {
  private static final int MOST_CODES = 1 << 22;

  private final int[] columns;
  private final KeyHashTable values;
  private final @Nullable FlatVector[] dictionaries;
  private int[] numberOfCode = {};
  private int[] combined = {};
  private int[] codes = {};

  /** A value's number is one more than its number in {@code values}. */
  GroupKeyEncoder(int[] columns, KeyHashTable values) {
    this.columns = columns;
    this.values = values;
    dictionaries = new FlatVector[columns.length];
  }

  int size() {
    return values.size();
  }

  long retainedBytes() {
    return 4L * numberOfCode.length;
  }

  /**
   * Moves to a batch whose keys are all dictionary-coded. Returns false if their dictionaries are
   * too large.
   */
  boolean read(Batch keys) {
    long codeCount = 1;
    boolean changed = false;
    for (int i = 0; i < columns.length; i++) {
      DictionaryVector column = (DictionaryVector) keys.column(columns[i]);
      codes = i == 0 ? column.codes() : combine(column.codes(), (int) codeCount, keys.size());
      codeCount *= column.dictionary().size();
      if (codeCount > MOST_CODES) {
        return false;
      }
      changed |= column.dictionary() != dictionaries[i];
    }
    if (changed) {
      Arrays.setAll(dictionaries, i -> Vectors.values(keys.column(columns[i])));
      numberOfCode = new int[(int) codeCount];
    }
    return true;
  }

  int number(int row) {
    return numberOfCode[codes[row]];
  }

  void writeNumbers(int rows, int[] into) {
    int[] numbers = numberOfCode;
    int[] from = codes;
    for (int row = 0; row < rows; row++) {
      into[row] = numbers[from[row]];
    }
  }

  void addNumbers(int weight, int rows, int[] into) {
    int[] numbers = numberOfCode;
    int[] from = codes;
    for (int row = 0; row < rows; row++) {
      into[row] += weight * numbers[from[row]];
    }
  }

  /** Gives numbers to the codes that are new among some rows of the current batch. */
  void assignNumbers(Batch keys, int[] rows, int count) {
    int[] fresh = new int[count];
    int found = 0;
    for (int i = 0; i < count; i++) {
      int code = codes[rows[i]];
      if (numberOfCode[code] == 0) {
        numberOfCode[code] = -1;
        fresh[found++] = rows[i];
      }
    }
    if (found > 0) {
      int[] numbers = new int[found];
      values.insert(Batches.pick(keys, columns).select(fresh, found), numbers);
      for (int i = 0; i < found; i++) {
        numberOfCode[codes[fresh[i]]] = numbers[i] + 1;
      }
    }
  }

  /**
   * Combines one more key's codes into the rows' codes. Unlike a look-up for each key, the JIT
   * vectorizes this loop.
   */
  private int[] combine(int[] more, int weight, int rows) {
    int[] from = codes;
    int[] into = combined.length < rows ? new int[rows] : combined;
    for (int row = 0; row < rows; row++) {
      into[row] = from[row] + weight * more[row];
    }
    combined = into;
    return into;
  }
}
