package io.cuboid.jdbc;

import io.cuboid.database.execution.Result;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks a result row by row, and finds each value where it lies in its batch. */
final class RowCursor {
  private static final Batch NO_ROWS = new Batch(List.of(), 0);

  private final Result.Rows rows;
  private final StatementExecution execution;
  private final Consumer<String> warn;
  private int warningsTold;
  private Batch batch = NO_ROWS;
  private Vector[] vectors = {};
  private int row = -1;
  private long rowsSeen;
  private boolean ended;
  private @Nullable SQLException failure;
  private volatile boolean waiting;

  /** Waits for the first rows, so that most failures surface when the statement is executed. */
  RowCursor(Result.Rows rows, StatementExecution execution, Consumer<String> warn)
      throws SQLException {
    this.warn = warn;
    this.rows = rows;
    this.execution = execution;
    fetch();
  }

  List<Column> columns() {
    return rows.columns();
  }

  boolean next() throws SQLException {
    if (row + 1 >= batch.size() || execution.isCancelled()) {
      fetch();
    }
    if (ended) {
      return false;
    }
    row++;
    rowsSeen++;
    return true;
  }

  /** The current row's number from 1, or 0 when there is none. */
  long rowNumber() {
    return row < 0 ? 0 : rowsSeen;
  }

  boolean isBeforeFirst() {
    return rowsSeen == 0 && !ended;
  }

  boolean isAfterLast() {
    return rowsSeen > 0 && ended;
  }

  /** A column of the current batch, numbered from 1. */
  Vector vector(int index) throws SQLException {
    if (row < 0) {
      throw SqlExceptions.of(
          SqlState.NO_CURRENT_ROW,
          isBeforeFirst() ? "Call next() before reading a row" : "There are no more rows");
    }
    SqlExceptions.checkIndex("column", index, vectors.length);
    return vectors[index - 1];
  }

  /** The current row's place in each {@link #vector}. */
  int row() {
    return row;
  }

  /** May be called from any thread. */
  void close() {
    if (waiting) {
      execution.cancel();
    }
    rows.close();
  }

  private void fetch() throws SQLException {
    // A result that failed must never go on to look complete.
    if (failure != null) {
      throw failure;
    }
    if (ended) {
      return;
    }
    row = -1;
    batch = NO_ROWS;
    waiting = true;
    try {
      batch = execution.await(this::nextFilledBatch);
      vectors = batch.columns().toArray(Vector[]::new);
      ended = batch == NO_ROWS;
      List<String> warnings = rows.warnings();
      warnings.subList(warningsTold, warnings.size()).forEach(warn);
      warningsTold = warnings.size();
    } catch (SQLException e) {
      failure = e;
      throw e;
    } finally {
      waiting = false;
      if (batch == NO_ROWS) {
        rows.close();
      }
    }
  }

  private Batch nextFilledBatch(Cancellation cancellation) {
    while (true) {
      cancellation.check();
      Batch next = rows.next();
      if (next == null) {
        // Rows that another thread closed may look as if they had ended.
        cancellation.check();
        return NO_ROWS;
      } else if (next.size() > 0) {
        return next;
      }
    }
  }
}
