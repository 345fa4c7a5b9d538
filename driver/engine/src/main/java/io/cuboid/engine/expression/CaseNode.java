package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CASE. Each condition and each result skips the rows that do not reach it. */
final class CaseNode extends ExprNode {
  private final List<ExprNode> conditions;
  private final List<ExprNode> results;
  private final @Nullable FlatVector literals;
  private final KernelOperand[] values;
  private final KernelOutput output;
  private int[] branches = {};
  private long[] taken = {};
  private long[] others = {};

  /**
   * The last of the results is the ELSE. If all results are {@code literals}, those become the
   * dictionary of the output, so that grouping by a label never reads its text.
   */
  CaseNode(
      List<ExprNode> conditions, List<ExprNode> results, @Nullable FlatVector literals, Type type) {
    super(type);
    this.conditions = conditions;
    this.results = results;
    this.literals = literals;
    this.values = new KernelOperand[results.size()];
    this.output = new KernelOutput(type);
  }

  @Override
  Vector evaluate(Batch batch, long[] skipped) {
    int rows = batch.size();
    if (branches.length < rows) {
      branches = new int[rows];
    }
    taken = copy(skipped, rows, taken);
    for (int branch = 0; branch < results.size() && !skipsAll(taken, rows); branch++) {
      others = copy(taken, rows, others);
      if (branch < conditions.size()) {
        conditions.get(branch).narrow(batch, others);
      }
      if (assign(branch, rows) && literals == null) {
        values[branch] = results.get(branch).read(batch, others);
      }
    }
    if (literals != null) {
      return new DictionaryVector(branches, literals, rows);
    }
    output.begin(rows, skipped);
    for (int row = 0; row < rows; row++) {
      if (!output.isNull(row)) {
        output.copy(row, values[branches[row]]);
      }
    }
    return output.finish();
  }

  /**
   * Assigns a branch to every row that is not set in {@code others}, and returns whether there was
   * such a row.
   */
  private boolean assign(int branch, int rows) {
    boolean any = false;
    for (int word = 0; word < Bitmaps.words(rows); word++) {
      taken[word] |= ~others[word];
      for (long bits = ~others[word]; bits != 0; bits &= bits - 1) {
        int row = (word << 6) + Long.numberOfTrailingZeros(bits);
        if (row >= rows) {
          break;
        }
        branches[row] = branch;
        any = true;
      }
    }
    return any;
  }
}
