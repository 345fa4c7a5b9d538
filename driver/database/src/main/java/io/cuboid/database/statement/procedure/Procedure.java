package io.cuboid.database.statement.procedure;

import io.cuboid.database.execution.ParameterValues;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.maintenance.RollupAdvisor;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A function from texts to a query, which {@code CALL} runs and FROM reads as a table. */
public record Procedure(
    String name,
    List<String> parameters,
    String remarks,
    BiFunction<StatementContext, List<String>, Query> body) {
  public static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "olap",
              List.of("table", "request"),
              "Groups, aggregates and slices a table, view or cube, as a JSON request says.",
              (context, texts) -> OlapData.olap(context, texts.get(0)).query(texts.get(1))),
          new Procedure(
              "olap_sql",
              List.of("table", "request"),
              "The SQL that gives the rows of an olap request.",
              (context, texts) -> OlapData.olap(context, texts.get(0)).sql(texts.get(1))),
          new Procedure(
              "olap_values",
              List.of("table", "dimension", "request"),
              "The values of a dimension under the slices of an olap request.",
              (context, texts) ->
                  OlapData.olap(context, texts.get(0)).values(texts.get(1), texts.get(2))),
          new Procedure(
              "suggest_rollups",
              List.of("table"),
              "The rollups that would have answered recent queries on a cube or a table, the best first.",
              (context, texts) -> new RollupAdvisor(texts.get(0), context).query()));

  public static Procedure called(Command.Call call) {
    Name name = call.procedure();
    if (Operation.of(call).isPresent() || Reconciliation.isCalledBy(call)) {
      throw name.error(SqlState.INVALID_STATEMENT, name.key() + " is no query, so it has no plan");
    }
    List<String> names = ALL.stream().map(Procedure::name).toList();
    if (!names.contains(name.key())) {
      throw name.error(
          SqlState.UNKNOWN_FUNCTION,
          "Unknown procedure '"
              + name.text()
              + "'"
              + Names.suggestion(
                  name.text(),
                  Stream.of(
                          names.stream(),
                          Operation.ALL.stream().map(Operation::name),
                          Stream.of(Reconciliation.NAME))
                      .flatMap(each -> each)
                      .toList()));
    }
    Procedure procedure = ALL.get(names.indexOf(name.key()));
    if (call.arguments().size() != procedure.parameters.size()) {
      throw name.error(SqlState.UNKNOWN_FUNCTION, usage(procedure.name, procedure.parameters));
    }
    return procedure;
  }

  /** The query of a call in FROM, if a procedure has that name. */
  public static Optional<Query> inFrom(
      String name, List<Expr.Literal> arguments, StatementContext context) {
    return ALL.stream()
        .filter(procedure -> procedure.name.equals(name))
        .findFirst()
        .map(procedure -> procedure.query(arguments, context));
  }

  public static List<Type> parameterTypes(Command.Call call) {
    return call.arguments().stream().filter(Optional::isEmpty).map(unused -> Type.VARCHAR).toList();
  }

  public Query query(Command.Call call, List<Expr.Literal> arguments, StatementContext context) {
    return query(arguments(call, arguments), context);
  }

  /** A call's arguments, with the values of its parameters in their places. */
  static List<Expr.Literal> arguments(Command.Call call, List<Expr.Literal> arguments) {
    ParameterValues.check(arguments, parameterTypes(call).size());
    Iterator<Expr.Literal> bound = arguments.iterator();
    List<Expr.Literal> all = new ArrayList<>();
    for (Optional<String> written : call.arguments()) {
      all.add(written.map(text -> new Expr.Literal(text, Type.VARCHAR)).orElseGet(bound::next));
    }
    return all;
  }

  private Query query(List<Expr.Literal> arguments, StatementContext context) {
    return body.apply(context, texts(name, parameters, arguments));
  }

  static List<String> texts(String name, List<String> parameters, List<Expr.Literal> arguments) {
    if (arguments.size() != parameters.size()) {
      throw SqlState.UNKNOWN_FUNCTION.error(usage(name, parameters));
    }
    return IntStream.range(0, arguments.size())
        .mapToObj(at -> text(name, arguments.get(at), parameters.get(at)))
        .toList();
  }

  private static String usage(String name, List<String> parameters) {
    return "Call it as " + name + "(" + String.join(", ", parameters) + ")";
  }

  private static String text(String name, Expr.Literal argument, String parameter) {
    Object value = argument.value();
    if (value == null) {
      throw SqlState.NULL_NOT_ALLOWED.error("The " + parameter + " of " + name + " is NULL");
    }
    return Values.toText(value, argument.type());
  }
}
