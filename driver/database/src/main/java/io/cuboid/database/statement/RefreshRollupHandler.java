package io.cuboid.database.statement;

import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.maintenance.RollupRefresh;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.planner.rollup.RollupBinder;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.TargetRows;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;

/** {@code REFRESH ROLLUP}, of all its rows or of those that a WHERE chooses. */
record RefreshRollupHandler(TargetRows rows, StatementContext context) implements WriteHandler {
  @Override
  public List<Type> parameters() {
    return rows.condition().isEmpty()
        ? List.of()
        : context.planner().prepare(rows.testOn(definition().target())).parameters();
  }

  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    String name = name();
    StatementQuery.checkArguments(arguments, parameters().size());
    Rollup rollup = context.catalog().models().rollup(name);
    new RollupBinder(rows.table().name(), definition(), context.planner().binder())
        .range(rows, arguments)
        .ifPresentOrElse(
            range -> RollupRefresh.refill(rollup, range, context),
            () -> RollupRefresh.build(rollup, context));
    return Result.Count.NONE;
  }

  private String name() {
    return new ObjectReference(ObjectKind.ROLLUP, rows.table(), context.catalog()).require();
  }

  private ObjectDefinition.Rollup definition() {
    return context.definitions().rollup(name());
  }
}
