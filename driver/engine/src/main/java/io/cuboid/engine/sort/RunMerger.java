package io.cuboid.engine.sort;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges sorted runs through a tree of losers. Of equal rows, the earlier run's comes first. */
final class RunMerger implements OperatorOutput.Reader {
  private final List<SortColumn> keys;
  private final int batchRows;
  private final Head[] heads;

  /** The loser of the match at each inner node; the overall winner at 0. */
  private final int[] tree;

  private final BatchBuilder output;

  /** A run, at its next row. */
  private final class Head {
    final OperatorOutput.Reader pages;
    long[] prefixes = {};
    @Nullable Batch page;
    long rowBytes;
    int row;
    long prefix;

    Head(OperatorOutput.Reader pages) {
      this.pages = pages;
    }

    void turnPage() {
      row = 0;
      page = pages.next();
      if (page == null) {
        prefix = Long.MAX_VALUE;
        return;
      }
      rowBytes = Batches.flatBytes(page) / page.size();
      if (prefixes.length < page.size()) {
        prefixes = new long[page.size()];
      }
      if (!keys.isEmpty()) {
        keys.get(0).prefixes(page, prefixes);
      }
      prefix = prefixes[0];
    }
  }

  RunMerger(
      List<OperatorOutput.Reader> runs, List<Type> types, List<SortColumn> keys, int batchRows) {
    this.keys = keys;
    this.batchRows = batchRows;
    output = new BatchBuilder(types, 0);
    heads = runs.stream().map(Head::new).toArray(Head[]::new);
    for (Head head : heads) {
      head.turnPage();
    }
    tree = new int[heads.length];
    tree[0] = play(1);
  }

  @Override
  public @Nullable Batch next() {
    output.clear();
    long bytes = 0;
    while (output.size() < batchRows && bytes < Batch.MAX_BYTES) {
      int winner = tree[0];
      Head head = heads[winner];
      Batch page = head.page;
      if (page == null) {
        break;
      }
      output.appendRow(page, head.row);
      bytes += head.rowBytes;
      if (++head.row < page.size()) {
        head.prefix = head.prefixes[head.row];
      } else {
        head.turnPage();
      }
      replay(winner);
    }
    return output.size() == 0 ? null : output.build();
  }

  private int play(int node) {
    if (node >= heads.length) {
      return node - heads.length;
    }
    int left = play(2 * node);
    int right = play(2 * node + 1);
    boolean leftWins = beats(left, right);
    tree[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  private void replay(int run) {
    int winner = run;
    for (int node = (run + heads.length) >>> 1; node > 0; node >>>= 1) {
      int waiting = tree[node];
      boolean upset = beats(waiting, winner);
      tree[node] = upset ? winner : waiting;
      winner = upset ? waiting : winner;
    }
    tree[0] = winner;
  }

  private boolean beats(int first, int second) {
    Head a = heads[first];
    Head b = heads[second];
    if (a.prefix != b.prefix) {
      return a.prefix < b.prefix;
    }
    if (a.page == null || b.page == null) {
      return b.page == null;
    }
    int order = SortColumn.compare(keys, a.page, a.row, b.page, b.row);
    return order != 0 ? order < 0 : first < second;
  }
}
