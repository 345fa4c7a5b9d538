package io.cuboid.database.statement.query;

import io.cuboid.database.execution.ParameterValues;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.statement.procedure.Procedure;
import io.cuboid.engine.RunningQuery;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A query, or a call that stands for one. */
public record SelectHandler(
    List<Column> columns,
    List<Type> parameters,
    BiFunction<List<Expr.Literal>, Long, Planned> planning,
    StatementContext context)
    implements QueryHandler {
  /** A plan that no source has been offered yet. */
  public record Planned(Plan plan, List<String> warnings) {
    public static Planned of(PreparedQuery query, List<Expr.Literal> arguments, long maxRows) {
      ParameterValues.check(arguments, query.parameters().size());
      return new Planned(query.plan(arguments, maxRows), query.warnings());
    }

    public Result.Rows open(StatementContext context) {
      Plan offered = context.offerQuery(plan);
      context.catalog().usage().record(plan, context.catalog());
      return new Streamed(plan.columns(), context.run(offered), warnings, context);
    }
  }

  public static SelectHandler of(Command.Planned command, StatementContext context) {
    Planner planner = context.catalog().planner();
    if (command instanceof Command.Call call) {
      Procedure procedure = Procedure.called(call);
      return new SelectHandler(
          List.of(),
          Procedure.parameterTypes(call),
          (arguments, maxRows) ->
              Planned.of(
                  planner.prepare(procedure.query(call, arguments, context)), List.of(), maxRows),
          context);
    }
    PreparedQuery query = context.prepare(((Command.Select) command).query());
    return new SelectHandler(
        query.columns(),
        query.parameters(),
        (arguments, maxRows) -> Planned.of(query, arguments, maxRows),
        context);
  }

  @Override
  public List<Column> columns(List<Expr.Literal> arguments) {
    return plan(arguments).plan().columns();
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    return planning.apply(arguments, maxRows).open(context);
  }

  /** For all the rows. */
  Planned plan(List<Expr.Literal> arguments) {
    return planning.apply(arguments, 0L);
  }

  private record Streamed(
      List<Column> columns, RunningQuery run, List<String> warnings, StatementContext context)
      implements Result.Rows {
    @Override
    public @Nullable Batch next() {
      return context.next(run);
    }

    @Override
    public void close() {
      run.close();
    }
  }
}
