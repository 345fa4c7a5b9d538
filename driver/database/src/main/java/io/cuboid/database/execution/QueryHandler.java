package io.cuboid.database.execution;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;

/** Runs a statement that returns rows. A handler serves one run. */
public interface QueryHandler {
  /** None where only the arguments can tell. */
  List<Column> columns();

  /** Those that these arguments give, found without a run. */
  default List<Column> columns(List<Expr.Literal> arguments) {
    return columns();
  }

  List<Type> parameters();

  /** Starts the statement, to give at most {@code maxRows} rows, or all if that is 0. */
  Result.Rows open(List<Expr.Literal> arguments, long maxRows);
}
