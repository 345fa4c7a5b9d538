package io.cuboid.database.statement.procedure;

import io.cuboid.database.execution.MaterializedRows;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.statement.WideTableHandler;
import io.cuboid.database.system.SystemTable;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;

/** {@code CALL reconcile(table [, 'repair'])}. */
public record Reconciliation(Command.Call call, StatementContext context) implements QueryHandler {
  public static final String NAME = "reconcile";
  public static final List<String> PARAMETERS = List.of("table", "action");
  public static final String REMARKS =
      "Lists a wide table's differences from its sources and, with the action 'repair', mends them.";

  public static boolean isCalledBy(Command command) {
    return command instanceof Command.Call call && call.procedure().is(NAME);
  }

  public static boolean repairs(Command command) {
    return isCalledBy(command) && ((Command.Call) command).arguments().size() > 1;
  }

  @Override
  public List<Column> columns() {
    return SystemTable.declared("difference, key, stored, source");
  }

  @Override
  public List<Type> parameters() {
    return Procedure.parameterTypes(call);
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    boolean repair = repairs(call);
    List<String> texts =
        Procedure.texts(
            NAME, PARAMETERS.subList(0, repair ? 2 : 1), Procedure.arguments(call, arguments));
    if (repair && !texts.get(1).equalsIgnoreCase("repair")) {
      throw SqlState.BAD_ARGUMENT.error("The only action of reconcile is 'repair'");
    }
    return new MaterializedRows(
        columns(),
        new WideTableHandler(context).reconcile(texts.get(0), repair).stream(),
        maxRows,
        List.of());
  }
}
