package io.cuboid.database.statement.dml;

import io.cuboid.database.execution.StatementContext;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Finds the row and column that made a load fail, by going over its rows once more. A load converts
 * many rows at once on many threads, and does not track where each came from.
 */
final class BadRowFinder {
  private final List<Column> targets;
  private final String table;
  private final StatementContext context;
  private long rowsBefore;

  /** Carries the better error out through the engine's run. */
  private static final class Found extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final CuboidException error;

    Found(CuboidException error) {
      this.error = error;
    }
  }

  BadRowFinder(List<Column> targets, String table, StatementContext context) {
    this.targets = targets;
    this.table = table;
    this.context = context;
  }

  /**
   * The failure with its row and column, or as it is if no one value of {@code rows} is to blame.
   */
  CuboidException explain(CuboidException failure, Plan rows) {
    try {
      if (failure.state().code().startsWith("22") && !context.catalog().guard().conceals()) {
        search(rows);
      }
      return failure;
    } catch (Found found) {
      return found.error;
    } catch (CuboidException again) {
      return failure;
    }
  }

  private void search(Plan rows) {
    if (rows instanceof Plan.Rows written) {
      for (List<Expr> row : written.rows()) {
        for (int at = 0; at < row.size(); at++) {
          CompiledExpr value = context.engine().evaluator().compile(row.get(at));
          check(() -> value.evaluate(new Batch(List.of(), 1)), 0, targets.get(at));
        }
        rowsBefore++;
      }
      return;
    }
    Plan input = rows instanceof Plan.Project project ? project.input() : rows;
    List<Expr> values =
        rows instanceof Plan.Project project ? project.expressions() : Expr.columnsOf(rows.types());
    List<CompiledExpr> columns =
        values.stream().map(context.engine().evaluator()::compile).toList();
    context.forEachBatch(context.offerQuery(input), batch -> search(batch, columns));
  }

  private void search(Batch batch, List<CompiledExpr> columns) {
    boolean sound =
        IntStream.range(0, columns.size())
            .allMatch(at -> fits(columns.get(at), batch, targets.get(at)));
    for (int row = 0; !sound && row < batch.size(); row++) {
      Batch single = batch.slice(row, row + 1);
      for (int at = 0; at < columns.size(); at++) {
        CompiledExpr column = columns.get(at);
        check(() -> column.evaluate(single), row, targets.get(at));
      }
    }
    rowsBefore += batch.size();
  }

  private static boolean fits(CompiledExpr column, Batch batch, Column target) {
    try {
      Vector values = column.evaluate(batch);
      return target.nullable() || IntStream.range(0, batch.size()).noneMatch(values::isNull);
    } catch (CuboidException e) {
      return false;
    }
  }

  private void check(Supplier<Vector> value, int row, Column target) {
    try {
      if (value.get().isNull(0) && !target.nullable()) {
        throw SqlState.NULL_NOT_ALLOWED.error("The value is NULL, and the column is NOT NULL");
      }
    } catch (CuboidException e) {
      String place =
          "Row %s, column '%s' of table '%s': "
              .formatted(rowsBefore + row + 1, target.name(), table);
      throw new Found(e.state().error(place + e.getMessage(), e));
    }
  }
}
