package io.cuboid.database.statement.query;

import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.database.planning.PlanCache;
import io.cuboid.database.planning.PlanCache.PlannedQuery;
import io.cuboid.database.statement.procedure.Procedure;
import io.cuboid.database.statement.procedure.Procedures;
import io.cuboid.engine.RunningQuery;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query, or the call of a procedure that stands for one. */
public record SelectHandler(
    Command.Planned command, ParsedStatement statement, StatementContext context, Planner planner)
    implements QueryHandler {
  public SelectHandler(
      Command.Planned command, ParsedStatement statement, StatementContext context) {
    this(
        command,
        statement,
        context,
        command instanceof Command.Call ? context.planner() : context.queryPlanner());
  }

  @Override
  public List<Column> columns() {
    return command instanceof Command.Call ? List.of() : query().describe().columns();
  }

  @Override
  public List<Column> columns(List<Expr.Literal> arguments) {
    return plan(arguments, 0).plan().columns();
  }

  @Override
  public List<Type> parameters() {
    if (command instanceof Command.Call call) {
      Procedures.queryOf(call);
      return Procedure.parameterTypes(call);
    }
    return query().describe().parameters();
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    PlannedQuery planned = planOrReuse(arguments, maxRows);
    Plan offered = context.offerQuery(planned.plan());
    context.services().usage().record(planned.plan(), context.catalog());
    return new Streamed(
        planned.plan().columns(), context.start(offered), planned.warnings(), context);
  }

  /** A protocol's overlay changes what names mean, so plans under one are not shared. */
  private PlannedQuery planOrReuse(List<Expr.Literal> arguments, long maxRows) {
    if (context.overlay() != Overlay.NONE || context.remoteEngine().isPresent()) {
      return plan(arguments, maxRows);
    }
    Caller caller = planner.options().caller();
    PlanCache.Key key =
        new PlanCache.Key(
            statement.text(), caller, context.settings(), List.copyOf(arguments), maxRows);
    return context.services().plans().get(key, context.catalog(), () -> plan(arguments, maxRows));
  }

  PlannedQuery plan(List<Expr.Literal> arguments, long maxRows) {
    if (command instanceof Command.Call call) {

      PreparedQuery query =
          planner.prepare(
              Procedures.queryOf(call).expand(Procedure.arguments(call, arguments), context));
      return new PlannedQuery(query.plan(planner, List.of(), maxRows), query.warnings());
    }
    StatementQuery query = query();
    return new PlannedQuery(query.plan(arguments, maxRows), query.warnings());
  }

  SelectHandler withoutRollups() {
    return new SelectHandler(command, statement, context.over(context.catalog().withoutRollups()));
  }

  private StatementQuery query() {
    return statement.query(planner, ((Command.Select) command).query());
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
