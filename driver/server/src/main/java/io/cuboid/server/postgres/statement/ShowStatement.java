package io.cuboid.server.postgres.statement;

import io.cuboid.database.execution.Result;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SHOW} of a setting. */
record ShowStatement(PgSetting setting, SessionState state) implements PgStatement {
  @Override
  public boolean returnsRows() {
    return true;
  }

  @Override
  public List<Column> columns(List<Expr.Literal> arguments) {
    return List.of(new Column(setting.spelling(), Type.VARCHAR));
  }

  @Override
  public Outcome run(List<Expr.Literal> arguments, Cancellation cancellation) {
    Batch row = new Batch(List.of(Vector.repeat(Type.VARCHAR, state.get(setting), 1)), 1);
    return new Outcome("SHOW", new Shown(columns(arguments), List.of(row).iterator()));
  }

  private record Shown(List<Column> columns, Iterator<Batch> batches) implements Result.Rows {
    @Override
    public @Nullable Batch next() {
      return batches.hasNext() ? batches.next() : null;
    }

    @Override
    public List<String> warnings() {
      return List.of();
    }

    @Override
    public void close() {}
  }
}
