package io.cuboid.engine.join;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.RowSizeBound;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.vector.Batch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Probes a {@link JoinHashTable} with left batches, on one thread. It gives a batch's matching
 * pairs first, and then the left rows that come out alone.
 */
final class JoinProbe implements OperatorOutput.Reader {
  private final JoinLayout layout;
  private final JoinHashTable table;
  private final JoinKeyIndex.Finder finder;
  private final Cancellation cancellation;
  private final @Nullable CompiledExpr condition;

  /** Whether a left row needs no more than the first right row with its key. */
  private final boolean firstIsEnough;

  /** For each left row, the next right row to pair it with. */
  private final int[] candidates;

  private final int[] leftRows;
  private final int[] rightRows;
  private final int[] passed;
  private final boolean[] matched;
  private final RowSizeBound leftBound;
  private Batch left = new Batch(List.of(), 0);
  private int position;
  private boolean owesLoneRows;

  /** The most bytes that a left row adds to each of its pairs; 0 if no row is repeated. */
  private long leftRowBytes;

  // Pairs that were too large for one batch, and how many of them have been taken.
  private int[] waitingLeft = {};
  private int[] waitingRight = {};
  private int taken;

  JoinProbe(JoinLayout layout, JoinHashTable table, OperatorContext context) {
    this.layout = layout;
    this.table = table;
    finder = table.index().finder();
    cancellation = context.cancellation();
    condition =
        layout.hasCondition() ? context.evaluator().compile(layout.plan().condition()) : null;
    firstIsEnough = table.index().isUnique() || (!layout.givesPairs() && condition == null);
    int rows = context.batchRows();
    candidates = new int[rows];
    leftRows = new int[rows];
    rightRows = new int[rows];
    passed = new int[rows];
    matched = new boolean[rows];
    leftBound = new RowSizeBound(layout.left().width());
  }

  /**
   * Moves to a left batch, none of whose rows has matched yet.
   *
   * @param lastTable whether this is the last table that it probes, so that rows without a match
   *     are known
   */
  void start(Batch batch, boolean lastTable) {
    finder.find(Batches.pick(batch, layout.left().keys()), candidates);
    left = Batches.columns(batch, 0, layout.left().width());
    leftRowBytes = firstIsEnough ? 0 : leftBound.of(left);
    taken = waitingLeft.length;
    position = 0;
    owesLoneRows = lastTable && layout.tracksLeft();
    Arrays.fill(matched, 0, batch.size(), false);
  }

  /** Which rows of the batch have matched. The caller may add those that did in earlier tables. */
  boolean[] matched() {
    return matched;
  }

  @Override
  public @Nullable Batch next() {
    while (position < left.size() || taken < waitingLeft.length) {
      cancellation.check();
      int count = keepPassing(nextPairs());
      if (layout.tracksLeft()) {
        for (int i = 0; i < count; i++) {
          matched[leftRows[i]] = true;
        }
      }
      if (layout.givesUnmatchedRight()) {
        table.markMatched(rightRows, count);
      }
      if (count > 0 && layout.givesPairs()) {
        return pairs(count);
      }
    }
    if (!owesLoneRows) {
      return null;
    }
    owesLoneRows = false;
    return loneRows();
  }

  /**
   * Puts a batch of pairs in {@link #leftRows} and {@link #rightRows}, and returns their number.
   */
  private int nextPairs() {
    if (taken == waitingLeft.length) {
      int found = firstIsEnough ? pairWithFirst() : pairWithAll();
      if (pairsThatFit(leftRows, rightRows, 0, found) == found) {
        return found;
      }
      waitingLeft = Arrays.copyOf(leftRows, found);
      waitingRight = Arrays.copyOf(rightRows, found);
      taken = 0;
    }
    int count = pairsThatFit(waitingLeft, waitingRight, taken, waitingLeft.length);
    System.arraycopy(waitingLeft, taken, leftRows, 0, count);
    System.arraycopy(waitingRight, taken, rightRows, 0, count);
    taken += count;
    return count;
  }

  private int pairsThatFit(int[] lefts, int[] rights, int from, int to) {
    int count = table.rowsThatFit(rights, from, to);
    return leftRowBytes * count <= Batch.MAX_BYTES
        ? count
        : Batches.rowsThatFit(left, lefts, from, from + count);
  }

  private int pairWithFirst() {
    int count = 0;
    for (int row = 0, size = left.size(); row < size; row++) {
      // Branch-free, since the processor cannot predict which rows match.
      int candidate = candidates[row];
      leftRows[count] = row;
      rightRows[count] = candidate;
      count += ~candidate >>> 31;
    }
    position = left.size();
    return count;
  }

  private int pairWithAll() {
    int[] next = table.index().next();
    boolean oneMatchIsEnough = !layout.givesPairs();
    int count = 0;
    for (; position < left.size(); position++) {
      int candidate =
          oneMatchIsEnough && matched[position] ? JoinKeyIndex.NONE : candidates[position];
      for (; candidate != JoinKeyIndex.NONE; candidate = next[candidate]) {
        if (count == leftRows.length) {
          candidates[position] = candidate;
          return count;
        }
        leftRows[count] = position;
        rightRows[count++] = candidate;
      }
    }
    return count;
  }

  private int keepPassing(int count) {
    if (condition == null || count == 0) {
      return count;
    }
    int kept = condition.select(pairs(count), passed);
    for (int i = 0; i < kept; i++) {
      leftRows[i] = leftRows[passed[i]];
      rightRows[i] = rightRows[passed[i]];
    }
    return kept;
  }

  private Batch pairs(int count) {
    boolean eachRowOnce = firstIsEnough && count == left.size();
    return Batches.beside(
        eachRowOnce ? left : left.select(leftRows, count), table.rows(rightRows, count));
  }

  private @Nullable Batch loneRows() {
    boolean wanted = !layout.givesUnmatchedLeft();
    int count = 0;
    for (int row = 0; row < left.size(); row++) {
      leftRows[count] = row;
      count += matched[row] == wanted ? 1 : 0;
    }
    if (count == 0) {
      return null;
    }
    Batch rows = count == left.size() ? left : left.select(leftRows, count);
    return layout.givesPairs() ? Batches.beside(rows, layout.right().nulls(count)) : rows;
  }
}
