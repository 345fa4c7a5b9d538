package io.cuboid.database.command;

import io.cuboid.database.Result;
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
record Selection(
    List<Column> columns,
    List<Type> parameters,
    BiFunction<List<Expr.Literal>, Long, Planned> planning,
    Context context)
    implements Reading {
  /** A plan that no source has been offered yet. */
  record Planned(Plan plan, List<String> warnings) {
    static Planned of(PreparedQuery query, List<Expr.Literal> arguments, long maxRows) {
      Arguments.check(arguments, query.parameters().size());
      return new Planned(query.plan(arguments, maxRows), query.warnings());
    }

    Result.Rows open(Context context) {
      Plan offered = context.offerQuery(plan);
      context.schemas().usage().record(plan, context.schemas());
      return new Streamed(plan.columns(), context.run(offered), warnings, context);
    }
  }

  static Selection of(Command.Planned command, Context context) {
    Planner planner = context.schemas().planner();
    if (command instanceof Command.Call call) {
      Procedure procedure = Procedure.called(call);
      return new Selection(
          List.of(),
          Procedure.parameterTypes(call),
          (arguments, maxRows) ->
              Planned.of(
                  planner.prepare(procedure.query(call, arguments, context)), List.of(), maxRows),
          context);
    }
    PreparedQuery query = context.prepare(((Command.Select) command).query());
    return new Selection(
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
      List<Column> columns, RunningQuery run, List<String> warnings, Context context)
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
