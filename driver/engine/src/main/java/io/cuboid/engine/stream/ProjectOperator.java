package io.cuboid.engine.stream;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.RowSizeBound;
import io.cuboid.engine.column.Vectors;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.LengthUnit;
import io.cuboid.spi.scan.ScanHint;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of expressions for each input row. */
public record ProjectOperator(Operator input, List<Expr> expressions) implements Operator {
  @Override
  public OperatorOutput open(OperatorContext context) {
    List<ScanHint> hints = lengthHints();
    return input
        .open(context)
        .wrap(
            rows -> {
              hints.forEach(rows::applyHint);
              return new Projection(rows, context);
            });
  }

  /** The input's text columns of which only the length is used. */
  private List<ScanHint> lengthHints() {

    Map<Integer, List<Expr>> readers = new HashMap<>();
    for (Expr expression : expressions) {
      expression.references().stream()
          .forEach(
              column ->
                  readers.computeIfAbsent(column, unused -> new ArrayList<>()).add(expression));
    }
    List<ScanHint> hints = new ArrayList<>();
    readers.forEach(
        (column, own) -> {
          LengthUnit unit = LengthUnit.sufficientFor(own, column);
          if (unit != null) {
            hints.add(new ScanHint.LengthOnly(column, unit));
          }
        });
    return hints;
  }

  /** Takes an input batch in several steps if its results would be too large for one. */
  private final class Projection implements Cursor {
    private final Cursor rows;
    private final OperatorContext context;

    /**
     * The text results that are computed. Those that pass a column through are within the batch
     * limit already.
     */
    private final int[] newTexts =
        IntStream.range(0, expressions.size()).filter(this::isNewText).toArray();

    private final RowSizeBound bound = new RowSizeBound(newTexts.length);
    private final int maxRows;
    private @Nullable List<CompiledExpr> computations;
    private Batch batch = new Batch(List.of(), 0);
    private int position;

    /**
     * The rows to evaluate at once. It halves when their results are too large, and grows back
     * slowly.
     */
    private int step;

    Projection(Cursor rows, OperatorContext context) {
      this.rows = rows;
      this.context = context;
      // The limit is twice a batch's, so that a full batch which passes through is not cut again.
      maxRows =
          Batch.rowsThatFit(
              Batch.fixedBytes(expressions.stream().map(Expr::type).toList()) / 2,
              Integer.MAX_VALUE);
      step = maxRows;
    }

    @Override
    public void start(int split) {
      position = batch.size();
      rows.start(split);
    }

    @Override
    public @Nullable Batch next() {
      while (position == batch.size()) {
        Batch next = rows.next();
        if (next == null) {
          return null;
        }
        batch = next;
        position = 0;
      }
      while (true) {
        int count = Math.min(step, batch.size() - position);
        Batch results =
            compute(count == batch.size() ? batch : batch.slice(position, position + count));
        int fitting = results == null ? count / 2 : rowsThatFit(results);
        if (results != null && fitting == count) {
          position += count;
          step = Math.min(maxRows, step + step / 16 + 1);
          return results;
        }
        step = fitting;
        context.check();
      }
    }

    private boolean isNewText(int column) {
      Expr expression = expressions.get(column);
      return expression.type().layout() == Layout.BYTES
          && !(expression instanceof Expr.ColumnRef && expressions.indexOf(expression) == column);
    }

    /**
     * How many rows fit a batch once decoded. Results over a dictionary take little memory until
     * then.
     */
    private int rowsThatFit(Batch results) {
      int size = results.size();
      Batch texts = Batches.pick(results, newTexts);
      return bound.of(texts) * size <= Batch.MAX_BYTES
          ? size
          : Batches.rowsThatFit(texts, Vectors.identity(size), 0, size);
    }

    private @Nullable Batch compute(Batch some) {
      // Compiled here and not in the constructor, so that a failure leaves a cursor to close.
      if (computations == null) {
        computations = expressions.stream().map(context.evaluator()::compile).toList();
      }
      Vector[] columns = new Vector[computations.size()];
      for (int i = 0; i < columns.length; i++) {
        Vector column = computations.get(i).evaluateIfSmall(some);
        if (column == null) {
          return null;
        }
        columns[i] = column;
      }
      return new Batch(List.of(columns), some.size());
    }

    @Override
    public boolean prefersNeighbours() {
      return rows.prefersNeighbours();
    }

    @Override
    public void applyHint(ScanHint hint) {
      if (expressions.get(hint.column()) instanceof Expr.ColumnRef column
          && (hint instanceof ScanHint.UpTo || uses(column.index()) == 1)) {
        rows.applyHint(hint.forColumn(column.index()));
      }
    }

    private long uses(int column) {
      return expressions.stream().filter(expression -> expression.references().get(column)).count();
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
