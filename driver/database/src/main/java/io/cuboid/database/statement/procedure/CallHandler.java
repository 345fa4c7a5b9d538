package io.cuboid.database.statement.procedure;

import io.cuboid.database.execution.MaterializedRows;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;

/** {@code CALL} of a procedure that is an action. One that stands for a query runs as a query. */
public record CallHandler(Command.Call call, StatementContext context) implements QueryHandler {
  @Override
  public List<Column> columns() {
    return action().columns();
  }

  @Override
  public List<Type> parameters() {
    return Procedure.parameterTypes(call);
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    List<String> texts = procedure().texts(Procedure.arguments(call, arguments));
    return new MaterializedRows(
        columns(), action().rows().apply(context, texts), maxRows, List.of());
  }

  private Procedure procedure() {
    return Procedures.named(call.procedure().key()).orElseThrow();
  }

  private Procedure.Action action() {
    return (Procedure.Action) procedure().body();
  }
}
