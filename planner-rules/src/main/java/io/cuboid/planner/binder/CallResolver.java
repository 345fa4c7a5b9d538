package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Comparisons;
import io.cuboid.planner.algebra.ConstantFolder;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.subquery.Subquery;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Picks the form and the casts of each call, and folds constants, for one execution: with its
 * arguments, and by a clock that stands still.
 */
public final class CallResolver {
  /** Makes a BOOLEAN of a WHERE or another condition. */
  public static final String CONDITION = "condition value";

  /** Checks the distance of a frame's edge from the current row. */
  static final String DISTANCE = "frame distance";

  private static final Map<String, Type> CLOCK =
      Map.of(
          "current_date",
          Type.DATE,
          "curdate",
          Type.DATE,
          "today",
          Type.DATE,
          "current_time",
          Type.TIME,
          "curtime",
          Type.TIME,
          "localtime",
          Type.TIME,
          "current_timestamp",
          Type.TIMESTAMP,
          "localtimestamp",
          Type.TIMESTAMP,
          "now",
          Type.TIMESTAMP,
          "sysdate",
          Type.TIMESTAMP);

  private static final String EPOCH = "unix_timestamp";

  private final FunctionRegistry functions;
  private final ConstantFolder folding;
  private final Comparisons comparisons;
  private final Clock clock;
  private final List<Expr.Literal> arguments;
  private final Caller caller;
  private boolean varies;

  CallResolver(
      FunctionRegistry functions,
      Evaluator evaluator,
      Clock clock,
      Caller caller,
      List<Expr.Literal> arguments) {
    this.caller = caller;
    this.functions = functions;
    this.folding = new ConstantFolder(evaluator);
    this.comparisons = new Comparisons(folding);
    this.clock = clock;
    this.arguments = arguments;
  }

  /** The zone in which it reads the clock, and text that has an offset. */
  ZoneId zone() {
    return clock.getZone();
  }

  CallResolver in(ZoneId zone) {
    return new CallResolver(
        functions, folding.evaluator().in(zone), clock.withZone(zone), caller, arguments);
  }

  FunctionRegistry functions() {
    return functions;
  }

  ConstantFolder folding() {
    return folding;
  }

  /** Whether anything bound so far depends on when it runs, or for whom. */
  boolean variesByExecution() {
    return varies;
  }

  /** Notes a query that was made for this moment, as one from an olap request is. */
  void markVarying() {
    varies = true;
  }

  Expr argument(int index) {
    return arguments.get(index);
  }

  /** Whether a function reads the clock or the session, and so may not be folded for good. */
  boolean readsExecution(String function, int operands) {
    return CLOCK.containsKey(function)
        || (function.equals(EPOCH) && operands == 0)
        || Caller.FUNCTIONS.contains(function)
        || functions.sessionNames().contains(function);
  }

  /** An expression of a bound plan, with its parameters and deferred calls replaced. */
  Expr resolve(Expr expression) {
    if (expression instanceof Deferred.Parameter parameter) {
      return argument(parameter.index());
    }
    if (expression instanceof Deferred.FunctionCall call) {
      return scalar(call.function(), resolve(call.operands()));
    }
    // A subquery's plan was bound with the types of its operands.
    return expression.mapOperands(
        expression instanceof Subquery ? this::resolveToSameType : this::resolve);
  }

  /** For an expression whose type the bound plan relies on. */
  Expr resolveToSameType(Expr expression) {
    Expr resolved = resolve(expression);
    TypeChanged.unlessEqual(resolved.type(), expression.type());
    return resolved;
  }

  List<Expr> resolve(List<Expr> expressions) {
    return Plans.map(expressions, this::resolve);
  }

  /** The value of a LIMIT or an OFFSET, unless it is NULL. */
  OptionalLong rowCount(Expr constant) {
    Expr.Literal count =
        constant instanceof Expr.Literal known ? known : folding.evaluator().fold(constant);
    if (!(count.value() instanceof Long value)) {
      return OptionalLong.empty();
    }
    if (value < 0) {
      throw SqlState.BAD_ARGUMENT.error("LIMIT and OFFSET cannot be negative");
    }
    return OptionalLong.of(value);
  }

  Expr scalar(String function, List<Expr> operands) {
    Optional<Comparison> comparison = Comparisons.named(function);
    return folding.fold(
        comparison.isPresent()
            ? comparisons.compare(comparison.get(), operands.get(0), operands.get(1))
            : form(function, operands));
  }

  private Expr form(String function, List<Expr> operands) {
    return switch (function) {
      case "and" -> new Expr.And(operands.stream().map(this::condition).toList());
      case "or" -> new Expr.Or(operands.stream().map(this::condition).toList());
      case "not" -> new Expr.Not(condition(operands.get(0)));
      case CONDITION -> condition(operands.get(0));
      case "is null" -> new Expr.IsNull(operands.get(0));
      case "is not null" -> new Expr.Not(new Expr.IsNull(operands.get(0)));
      case "is true" ->
          new Expr.Compare(Comparison.NOT_DISTINCT, condition(operands.get(0)), Expr.Literal.TRUE);
      case "is false" ->
          new Expr.Compare(Comparison.NOT_DISTINCT, condition(operands.get(0)), Expr.Literal.FALSE);
      case "in" -> comparisons.in(operands.get(0), operands.subList(1, operands.size()));
      case "between" ->
          new Expr.And(
              List.of(
                  comparisons.compare(
                      Comparison.GREATER_OR_EQUAL, operands.get(0), operands.get(1)),
                  comparisons.compare(Comparison.LESS_OR_EQUAL, operands.get(0), operands.get(2))));
      case "case" -> choice(operands);
      case "cast" -> cast(operands.get(0), operands.get(1).type());
      case DISTANCE -> distance(operands.get(0));

      default -> function(function, operands);
    };
  }

  private Expr function(String function, List<Expr> operands) {
    Optional<Expr> ofCaller = caller.answer(function, operands);
    if (ofCaller.isPresent()) {
      varies = true;
      return ofCaller.get();
    }
    Type moment = CLOCK.get(function);
    varies |= operands.isEmpty() && (moment != null || function.equals(EPOCH));
    if (moment != null && operands.isEmpty()) {
      LocalDateTime now = LocalDateTime.now(clock).truncatedTo(ChronoUnit.MICROS);
      Object value =
          moment.equals(Type.DATE)
              ? now.toLocalDate()
              : moment.equals(Type.TIME) ? now.toLocalTime() : now;
      return new Expr.Literal(value, moment);
    }
    if (function.equals(EPOCH) && operands.isEmpty()) {
      return Literals.bigint(clock.instant().getEpochSecond());
    }
    if (!functions.isScalar(function)) {
      throw unknown(function);
    }
    return functions.bindScalar(function, operands);
  }

  CuboidException unknown(String function) {
    Set<String> names = new TreeSet<>(CLOCK.keySet());
    Stream.of(functions.scalarNames(), functions.aggregateNames(), functions.windowNames())
        .forEach(names::addAll);
    names.removeIf(name -> !Character.isLetter(name.charAt(0)) || name.equals(function));
    return SqlState.UNKNOWN_FUNCTION.error(
        "Unknown function '" + function + "'" + Names.suggestion(function, names));
  }

  /** Trying it on a NULL refuses a cast that no value can pass, whether or not there are rows. */
  private Expr cast(Expr value, Type type) {
    Expr cast = folding.cast(value, type);
    if (cast instanceof Expr.Cast) {
      folding.evaluator().fold(new Expr.Literal(null, value.type()).as(type));
    }
    return cast;
  }

  private Expr condition(Expr value) {
    Type type = value.type();
    if (!type.isNumeric() && !List.of(Type.BOOLEAN, Type.NULL, Type.VARCHAR).contains(type)) {
      throw SqlState.TYPE_MISMATCH.error("A condition must be BOOLEAN, not " + type);
    }
    return folding.cast(value, Type.BOOLEAN);
  }

  /** The operands are conditions and results in turn, and last the result of ELSE. */
  private Expr choice(List<Expr> operands) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (int branch = 0; branch + 1 < operands.size(); branch += 2) {
      conditions.add(condition(operands.get(branch)));
      results.add(operands.get(branch + 1));
    }
    results.add(operands.get(operands.size() - 1));
    Type type = Comparisons.resultType(results, "CASE");
    results.replaceAll(result -> folding.cast(result, type));
    return new Expr.Case(
        conditions, results.subList(0, conditions.size()), results.get(conditions.size()));
  }

  private Expr distance(Expr distance) {
    if (!(distance instanceof Expr.Literal literal
        && literal.value() instanceof Number number
        && number.doubleValue() >= 0)) {
      throw SqlState.BAD_ARGUMENT.error(
          "The distance of a frame's edge must be a constant number that is not negative");
    }
    return distance.type().isInteger() ? folding.cast(distance, Type.BIGINT) : distance;
  }
}
