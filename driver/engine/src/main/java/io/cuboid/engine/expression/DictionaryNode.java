package io.cuboid.engine.expression;

import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DictionaryVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A deterministic expression of one column. When that column arrives as a dictionary, the
 * expression is evaluated once for each of its values, and each batch keeps its codes.
 */
final class DictionaryNode extends ExprNode {
  /**
   * A dictionary of up to this many values is evaluated at once. A larger one waits until enough
   * rows have used it to repay that.
   */
  static final int EAGER_VALUES = 65_536;

  /** A large dictionary of text gets a memo once a row has come for every so many of its values. */
  private static final int VALUES_PER_ROW_FOR_MEMO = 32;

  /**
   * It is evaluated whole, so that batches keep their codes, after this many rows for each value.
   */
  private static final int ROWS_PER_VALUE_FOR_WHOLE_TEXT = 4;

  /** What the memos of one expression may take on each thread. */
  private static final long MEMO_BYTES =
      Runtime.getRuntime().maxMemory() / 32 / Runtime.getRuntime().availableProcessors();

  private final int column;
  private final Supplier<ExprNode> compiler;
  private final long maxValues;
  private @Nullable ExprNode byRow;
  private @Nullable FlatVector dictionary;
  private @Nullable FlatVector results;
  private @Nullable DictionaryMemo memo;
  private @Nullable DictionaryNode forSingleValues;
  private boolean failed;
  private long rowsSeen;

  /** The nodes that {@code compiler} makes read the column as the only one of their batch. */
  DictionaryNode(int column, Supplier<ExprNode> compiler, long maxValues, Type type) {
    super(type);
    this.maxValues = maxValues;
    this.column = column;
    this.compiler = compiler;
  }

  @Override
  Vector evaluate(Batch batch, long[] skipped) {
    Vector input = batch.column(column);
    if (input instanceof DictionaryVector coded) {
      if (coded.dictionary().size() == 1 && dictionary != null && dictionary.size() > 1) {
        return forSingleValues().evaluate(batch, skipped);
      }
      FlatVector known = resultsFor(coded);
      if (known != null) {
        return new DictionaryVector(coded.codes(), known, batch.size());
      }
      DictionaryMemo remembered = memoFor(coded.dictionary());
      if (remembered != null) {
        return remembered.evaluate(coded.codes(), batch.size(), skipped);
      }
    }
    return byRow().evaluate(new Batch(List.of(input), batch.size()), skipped);
  }

  @Override
  void narrow(Batch batch, long[] skipped) {
    if (batch.column(column) instanceof FlatVector input) {
      byRow().narrow(new Batch(List.of(input), batch.size()), skipped);
    } else {
      super.narrow(batch, skipped);
    }
  }

  private ExprNode byRow() {
    if (byRow == null) {
      byRow = compiler.get();
    }
    return byRow;
  }

  /** An outer join alternates its table with a lone NULL, which must not evict the results. */
  private DictionaryNode forSingleValues() {
    if (forSingleValues == null) {
      forSingleValues = new DictionaryNode(column, compiler, maxValues, type());
    }
    return forSingleValues;
  }

  private @Nullable DictionaryMemo memoFor(FlatVector values) {
    long maxBytes = MEMO_BYTES * maxValues / ExpressionCompiler.MAX_KEPT_VALUES;
    if (memo == null
        && values instanceof BytesVector
        && values.size() > EAGER_VALUES
        && rowsSeen * VALUES_PER_ROW_FOR_MEMO >= values.size()
        && (long) Integer.BYTES * values.size() < maxBytes) {
      memo = new DictionaryMemo(byRow(), values);
    }
    return memo != null && memo.retainedBytes() <= maxBytes ? memo : null;
  }

  private @Nullable FlatVector resultsFor(DictionaryVector coded) {
    FlatVector values = coded.dictionary();
    if (values != dictionary) {
      dictionary = values;
      results = null;
      memo = null;
      failed = false;
      rowsSeen = 0;
    }
    rowsSeen += coded.size();
    long repaid =
        values instanceof BytesVector ? rowsSeen / ROWS_PER_VALUE_FOR_WHOLE_TEXT : rowsSeen;
    boolean pays = values.size() <= Math.min(maxValues, Math.max(EAGER_VALUES, repaid));
    if (results == null && !failed && pays) {
      try {
        // A node that is used only once never overwrites its output, as a dictionary requires.
        Batch whole = new Batch(List.of(values), values.size());
        results = compiler.get().evaluate(whole, Bitmaps.allocate(values.size())).flatten();
      } catch (CuboidException | KernelOutput.Overflow perhaps) {
        // The value at fault may be one that no row uses. If a row does, it raises the error.
        failed = true;
      }
    }
    return results;
  }
}
