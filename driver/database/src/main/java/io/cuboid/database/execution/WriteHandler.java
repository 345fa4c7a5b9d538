package io.cuboid.database.execution;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;

/** Runs a statement that returns no rows. A handler serves one run, and never commits. */
public interface WriteHandler {
  default List<Type> parameters() {
    return List.of();
  }

  Result.Count apply(List<Expr.Literal> arguments);

  /** Runs once for each list of arguments. No run sees the changes of another. */
  default List<Result.Count> applyAll(List<List<Expr.Literal>> runs) {
    return runs.stream().map(this::apply).toList();
  }
}
