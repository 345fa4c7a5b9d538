package io.cuboid.jdbc.session;

import io.cuboid.database.execution.Result;
import io.cuboid.database.session.ExpectedResult;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.expr.Expr;
import java.util.List;
import java.util.function.Consumer;

/** A checked statement of a {@link DriverSession}, which its runs do not parse or bind again. */
public interface PreparedSql {
  StatementDescription description();

  /** As {@link DriverSession#execute}. */
  Result execute(
      List<Expr.Literal> arguments,
      ExpectedResult expected,
      long maxRows,
      Cancellation cancellation);

  /** As {@link DriverSession#executeBatch}. */
  void executeBatch(
      List<List<Expr.Literal>> batch, Cancellation cancellation, Consumer<Result.Count> committed);
}
