package io.cuboid.database.statement.procedure;

import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.Command;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * What {@code CALL} runs. All its arguments are texts.
 *
 * @param required how many of the parameters a call must give
 */
public record Procedure(
    String name, List<String> parameters, int required, String remarks, Body body) {
  /** What a procedure does with its arguments. */
  sealed interface Body {}

  /** Stands for a query, so that FROM can read it and EXPLAIN can show it. */
  record Expansion(BiFunction<StatementContext, List<String>, Query> query) implements Body {}

  /**
   * Does some work, and gives a few rows about it.
   *
   * @param effect that of a call with all the parameters; a shorter one only reads
   */
  record Action(
      List<Column> columns,
      Effect effect,
      BiFunction<StatementContext, List<String>, Stream<Row>> rows)
      implements Body {}

  /** What an action changes, which decides how the session runs it. */
  public enum Effect {
    NONE,
    /** Other running statements, so it does not queue behind them. */
    STATEMENTS,
    /** The access rules, in the session's transaction. The call goes to the audit. */
    RIGHTS,
    /** Stored rows, in transactions of its own. */
    ROWS
  }

  Procedure(String name, List<String> parameters, String remarks, Body body) {
    this(name, parameters, parameters.size(), remarks, body);
  }

  public static List<Type> parameterTypes(Command.Call call) {
    return call.arguments().stream().filter(Optional::isEmpty).map(unused -> Type.VARCHAR).toList();
  }

  /** A call's arguments, with the values of its parameters in their places. */
  public static List<Expr.Literal> arguments(Command.Call call, List<Expr.Literal> values) {
    StatementQuery.checkArguments(values, parameterTypes(call).size());
    Iterator<Expr.Literal> bound = values.iterator();
    List<Expr.Literal> all = new ArrayList<>();
    for (Optional<String> written : call.arguments()) {
      all.add(written.map(text -> new Expr.Literal(text, Type.VARCHAR)).orElseGet(bound::next));
    }
    return all;
  }

  /** For a procedure that stands for a query. */
  public Query expand(List<Expr.Literal> arguments, StatementContext context) {
    return ((Expansion) body).query.apply(context, texts(arguments));
  }

  List<String> texts(List<Expr.Literal> arguments) {
    if (arguments.size() < required || arguments.size() > parameters.size()) {
      throw SqlState.UNKNOWN_FUNCTION.error(usage(arguments.size()));
    }
    List<String> texts = new ArrayList<>();
    for (Expr.Literal argument : arguments) {
      Object value = argument.value();
      if (value == null) {
        throw SqlState.NULL_NOT_ALLOWED.error(
            "The " + parameters.get(texts.size()) + " of " + name + " is NULL");
      }
      texts.add(Values.toText(value, argument.type()));
    }
    return texts;
  }

  String usage(int given) {
    List<String> shown = given < required ? parameters.subList(0, required) : parameters;
    return "Call it as " + name + "(" + String.join(", ", shown) + ")";
  }
}
