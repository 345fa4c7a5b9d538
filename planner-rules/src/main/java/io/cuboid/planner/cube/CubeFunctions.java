package io.cuboid.planner.cube;

import com.google.common.collect.Sets;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The engine's functions plus MEASURE and its modifiers (IGNORING, FILTER, PER, SHARE and the time
 * metrics). The engine never sees those: {@link CubeExpander} replaces each call.
 */
public record CubeFunctions(FunctionRegistry engine) implements FunctionRegistry {
  static final String MEASURE = "measure";
  static final String PERIOD_AGO = "period_ago";
  static final String PERIOD_TO_DATE = "period_to_date";
  static final String ROLLING = "rolling";
  static final String OPENING = "opening";
  static final String CLOSING = "closing";
  static final String SHARE = "share";

  private static final Set<String> MODIFIERS =
      Set.of(
          Syntax.IGNORING,
          Syntax.FILTERED,
          Syntax.PER,
          PERIOD_AGO,
          PERIOD_TO_DATE,
          ROLLING,
          OPENING,
          CLOSING,
          SHARE);

  /**
   * Whether an expression is a modifier: it evaluates its first operand, a measure, over other rows
   * than the group's own.
   */
  public static boolean isModifier(Expr value) {
    return value instanceof Expr.Call call && MODIFIERS.contains(call.function());
  }

  /** Whether an expression is a modifier that changes which days are read. */
  static boolean isTimeMetric(Expr value) {
    return value instanceof Expr.Call call
        && Set.of(PERIOD_AGO, PERIOD_TO_DATE, ROLLING, OPENING, CLOSING).contains(call.function());
  }

  /** A modifier's name in SQL, for messages. */
  static String spelling(Expr modifier) {
    String function = ((Expr.Call) modifier).function();
    return function.equals(Syntax.FILTERED)
        ? "FILTER"
        : function.replace("$", "").toUpperCase(Locale.ROOT);
  }

  @Override
  public Set<String> scalarNames() {
    return Sets.union(engine.scalarNames(), MODIFIERS);
  }

  @Override
  public boolean isScalar(String name) {
    return MODIFIERS.contains(name) || engine.isScalar(name);
  }

  @Override
  public Set<String> aggregateNames() {
    return Sets.union(engine.aggregateNames(), Set.of(MEASURE));
  }

  @Override
  public Set<String> sessionNames() {
    return engine.sessionNames();
  }

  @Override
  public Set<String> windowNames() {
    return engine.windowNames();
  }

  @Override
  public AggregateCall bindAggregate(String name, List<Expr> arguments) {
    if (!name.equals(MEASURE)) {
      return engine.bindAggregate(name, arguments);
    }
    if (arguments.size() != 1) {
      throw SqlState.UNKNOWN_FUNCTION.error("MEASURE takes one measure or metric of a cube");
    }
    return new AggregateCall(FunctionMetadata.of(MEASURE), arguments, arguments.get(0).type());
  }

  @Override
  public Expr bindScalar(String name, List<Expr> arguments) {
    if (!MODIFIERS.contains(name)) {
      return engine.bindScalar(name, arguments);
    }
    if (arguments.isEmpty() || arguments.get(0).references().isEmpty()) {
      throw SqlState.MISUSED_MEASURE.error(
          spelling(new Expr.Call(name, arguments, Type.NULL, true))
              + " takes a measure or a metric of a cube");
    }
    if (name.equals(Syntax.FILTERED) && !arguments.get(1).type().equals(Type.BOOLEAN)) {
      throw SqlState.TYPE_MISMATCH.error(
          "A condition must be BOOLEAN, not " + arguments.get(1).type());
    }
    Expr measure = arguments.get(0);
    Expr typed = name.equals(SHARE) ? engine.bindScalar("/", List.of(measure, measure)) : measure;
    return new Expr.Call(name, arguments, typed.type(), true);
  }
}
