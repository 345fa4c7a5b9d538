package io.cuboid.database.statement.procedure;

import static io.cuboid.database.system.SystemTable.declared;

import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.SimpleQueryHandler;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.maintenance.RollupAdvisor;
import io.cuboid.database.security.ColumnRequests;
import io.cuboid.database.statement.procedure.Procedure.Action;
import io.cuboid.database.statement.procedure.Procedure.Effect;
import io.cuboid.database.statement.procedure.Procedure.Expansion;
import io.cuboid.planner.olap.OlapTranslator;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import io.cuboid.wide.WideTables;
import io.cuboid.wide.tree.RowDiff;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;

/** The built-in procedures. To add one, add it to {@link #ALL}. */
public final class Procedures {
  public static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "olap",
              List.of("table", "request"),
              "Groups, aggregates and slices a table, view or cube, as a JSON request says.",
              new Expansion((context, texts) -> olap(context, texts).query(texts.get(1)))),
          new Procedure(
              "olap_sql",
              List.of("table", "request"),
              "The SQL that gives the rows of an olap request.",
              new Expansion((context, texts) -> olap(context, texts).sql(texts.get(1)))),
          new Procedure(
              "olap_values",
              List.of("table", "dimension", "request"),
              "The values of a dimension under the slices of an olap request.",
              new Expansion(
                  (context, texts) -> olap(context, texts).values(texts.get(1), texts.get(2)))),
          new Procedure(
              "suggest_rollups",
              List.of("table"),
              "The rollups that would have answered recent queries on a cube or a table, the best first.",
              new Expansion((context, texts) -> new RollupAdvisor(texts.get(0), context).query())),
          new Procedure(
              "request_access",
              List.of("table", "column", "reason"),
              "Asks the admins for a restricted column, and gives the request's id.",
              onRequests(
                  (requests, texts) -> requests.ask(texts.get(0), texts.get(1), texts.get(2)))),
          new Procedure(
              "approve_access",
              List.of("id"),
              "Grants what a request asks for.",
              onRequests((requests, texts) -> requests.decide(texts.get(0), true, ""))),
          new Procedure(
              "reject_access",
              List.of("id", "reason"),
              "Turns a request down.",
              onRequests((requests, texts) -> requests.decide(texts.get(0), false, texts.get(1)))),
          new Procedure(
              "cancel_query",
              List.of("id"),
              "Stops a statement that system.queries lists, and tells whether it was still there.",
              new Action(
                  declared("cancelled BOOLEAN NOT NULL"), Effect.STATEMENTS, Procedures::cancel)),
          new Procedure(
              "reconcile",
              List.of("table", "action"),
              1,
              "Lists a wide table's differences from its sources and, with the action 'repair', mends them.",
              new Action(
                  declared("difference, key, stored, source"),
                  Effect.ROWS,
                  Procedures::reconcile)));

  private Procedures() {}

  private static Optional<Procedure> named(String name) {
    return ALL.stream().filter(each -> each.name().equals(name)).findFirst();
  }

  /** Absent unless the call is of an action. */
  public static Optional<Effect> effectOf(Command.Call call) {
    Procedure procedure = named(call.procedure().key()).orElse(null);
    if (procedure == null || !(procedure.body() instanceof Action action)) {
      return Optional.empty();
    }
    boolean whole = call.arguments().size() >= procedure.parameters().size();
    return Optional.of(whole ? action.effect() : Effect.NONE);
  }

  /** For the call of an action. */
  public static QueryHandler handler(Command.Call call, StatementContext context) {
    Procedure procedure = named(call.procedure().key()).orElseThrow();
    Action action = (Action) procedure.body();
    return new SimpleQueryHandler(
        action.columns(),
        Procedure.parameterTypes(call),
        values -> action.rows().apply(context, procedure.texts(Procedure.arguments(call, values))));
  }

  /** The procedure of a call that must stand for a query. */
  public static Procedure queryOf(Command.Call call) {
    Name name = call.procedure();
    Procedure procedure = named(name.key()).orElse(null);
    if (procedure == null) {
      String hint = Names.suggestion(name.text(), ALL.stream().map(Procedure::name).toList());
      throw name.error(SqlState.UNKNOWN_FUNCTION, "Unknown procedure '" + name.text() + "'" + hint);
    }
    if (procedure.body() instanceof Action) {
      throw name.error(SqlState.INVALID_STATEMENT, name.key() + " is no query, so it has no plan");
    }
    if (call.arguments().size() != procedure.parameters().size()) {
      throw name.error(SqlState.UNKNOWN_FUNCTION, procedure.usage(call.arguments().size()));
    }
    return procedure;
  }

  /** The query of a call in FROM, if a procedure of that name stands for one. */
  public static Optional<Query> inFrom(
      String name, List<Expr.Literal> arguments, StatementContext context) {
    return named(name)
        .filter(procedure -> procedure.body() instanceof Expansion)
        .map(procedure -> procedure.expand(arguments, context));
  }

  private static OlapTranslator olap(StatementContext context, List<String> texts) {
    return new OlapTranslator(context.planner().binder(), new OlapData(context), texts.get(0));
  }

  private static Action onRequests(ToIntBiFunction<ColumnRequests, List<String>> change) {
    return new Action(
        declared("id INTEGER NOT NULL"),
        Effect.RIGHTS,
        (context, texts) -> {
          ColumnRequests requests =
              new ColumnRequests(context.rights(), context.definitions(), context.transaction());
          return Stream.of(Row.of((long) change.applyAsInt(requests, texts)));
        });
  }

  private static Stream<Row> cancel(StatementContext context, List<String> texts) {
    return Stream.of(Row.of(context.services().queries().cancel(texts.get(0), context.rights())));
  }

  /** A repair rebuilds the table, since its join state may be as wrong as its rows. */
  private static Stream<Row> reconcile(StatementContext context, List<String> texts) {
    boolean repair = texts.size() > 1;
    if (repair && !texts.get(1).equalsIgnoreCase("repair")) {
      throw SqlState.BAD_ARGUMENT.error("The only action of reconcile is 'repair'");
    }
    context.rights().requireAdmin("reconcile a wide table");
    QualifiedName table = QualifiedName.parse(texts.get(0));
    String name = new ObjectReference(ObjectKind.WIDE_TABLE, table, context.catalog()).require();
    WideTables tables = context.services().wideTables().get();
    List<RowDiff.Difference> found = tables.reports().differences(name, context.cancellation());
    if (found.size() == RowDiff.MAX_LISTED) {
      context
          .catalog()
          .diagnostics()
          .warn("Only the first " + RowDiff.MAX_LISTED + " differences are listed");
    }
    if (repair && !found.isEmpty()) {
      tables.repair(name, context.cancellation());
    }
    return found.stream()
        .map(each -> Row.of(each.kind(), each.key(), each.stored(), each.source()));
  }
}
