package io.cuboid.database.statement.procedure;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.MaterializedRows;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.security.ColumnRequests;
import io.cuboid.database.system.SystemTable;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * A procedure that changes something, and gives one row about it.
 *
 * @param writes whether it changes what is stored
 */
public record Operation(
    String name,
    List<String> parameters,
    String remarks,
    Column result,
    boolean writes,
    Body body) {
  private static final Column ID = new Column("id", Type.INTEGER, false);

  public static final List<Operation> ALL =
      List.of(
          new Operation(
              "request_access",
              List.of("table", "column", "reason"),
              "Asks the admins for a restricted column, and gives the request's id.",
              ID,
              true,
              (context, texts) ->
                  commit(
                      context, requests -> requests.ask(texts.get(0), texts.get(1), texts.get(2)))),
          new Operation(
              "approve_access",
              List.of("id"),
              "Grants what a request asks for.",
              ID,
              true,
              (context, texts) ->
                  commit(context, requests -> requests.decide(texts.get(0), true, ""))),
          new Operation(
              "reject_access",
              List.of("id", "reason"),
              "Turns a request down.",
              ID,
              true,
              (context, texts) ->
                  commit(context, requests -> requests.decide(texts.get(0), false, texts.get(1)))),
          new Operation(
              "cancel_query",
              List.of("id"),
              "Stops a statement that system.queries lists, and tells whether it was still there.",
              new Column("cancelled", Type.BOOLEAN, false),
              false,
              (context, texts) ->
                  context
                      .catalog()
                      .queries()
                      .cancel(texts.get(0), context.catalog().security().rights())));

  /** Does the work, and gives the result's value. */
  public interface Body {
    Object run(StatementContext context, List<String> texts);
  }

  /** The one that a statement calls. */
  public static Optional<Operation> of(Command command) {
    return ALL.stream()
        .filter(each -> command instanceof Command.Call call && call.procedure().is(each.name))
        .findFirst();
  }

  public QueryHandler reading(Command.Call call, StatementContext context) {
    return new QueryHandler() {
      @Override
      public List<Column> columns() {
        return List.of(result);
      }

      @Override
      public List<Type> parameters() {
        return Procedure.parameterTypes(call);
      }

      @Override
      public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
        Object value =
            body.run(
                context, Procedure.texts(name, parameters, Procedure.arguments(call, arguments)));
        return new MaterializedRows(
            columns(), Stream.of(SystemTable.Row.of(value)), maxRows, List.of());
      }
    };
  }

  private static long commit(StatementContext context, ToIntFunction<ColumnRequests> change) {
    try (Transaction transaction =
        context.store().beginAccessChange(context.options().cancellation())) {
      int id =
          change.applyAsInt(
              new ColumnRequests(
                  context.catalog().over(new CatalogSnapshot(transaction.base())), transaction));
      context.options().cancellation().checkAndSeal();
      transaction.commit().forEach(context.catalog()::warn);
      return id;
    }
  }
}
