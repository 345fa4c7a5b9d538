package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.function.FunctionRegistry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Decides which measures are additive, and translates the {@code SUM(measure)} that BI tools write
 * into a formula.
 */
record AdditiveMeasures(Cube cube) {

  /** The formula that {@code SUM(argument)} stands for, if there is one. */
  Optional<Expr> formula(Expr argument, FunctionRegistry functions) {
    if (argument instanceof Expr.ColumnRef column) {
      return Optional.of(argument).filter(measure -> cube.isMeasureOrMetric(column.index()));
    }
    if (argument instanceof Expr.Cast cast) {
      return formula(cast.operand(), functions).map(inner -> inner.as(cast.type()));
    }
    if (argument instanceof Expr.Call call
        && (call.function().equals("negate")
            || (call.function().equals("coalesce")
                && call.operands().stream().skip(1).allMatch(AdditiveMeasures::isZero)))) {
      Expr first = call.operands().get(0);
      return formula(first, functions)
          .map(inner -> call.mapOperands(operand -> operand == first ? inner : operand));
    }
    return argument instanceof Expr.Case choice ? ofCase(choice, functions) : Optional.empty();
  }

  /**
   * Translates {@code SUM(CASE ...)}: each result becomes a measure filtered by the conditions that
   * lead to it. Several results are summed only if each is additive.
   */
  private Optional<Expr> ofCase(Expr.Case choice, FunctionRegistry functions) {
    if (Plans.read(choice.conditions()).stream().anyMatch(cube::isMeasureOrMetric)) {
      return Optional.empty();
    }
    Map<Expr, List<Expr>> reached = new LinkedHashMap<>();
    List<Expr> passed = new ArrayList<>();
    for (int branch = 0; branch < choice.conditions().size(); branch++) {
      Expr condition = choice.conditions().get(branch);
      reached
          .computeIfAbsent(choice.results().get(branch), result -> new ArrayList<>())
          .add(Expr.allOf(Plans.concat(passed, List.of(condition))));
      passed.add(
          new Expr.Not(new Expr.Compare(Comparison.NOT_DISTINCT, condition, Expr.Literal.TRUE)));
    }
    reached
        .computeIfAbsent(choice.otherwise(), result -> new ArrayList<>())
        .add(Expr.allOf(passed));
    Optional<Expr> zero = reached.keySet().stream().filter(AdditiveMeasures::isZero).findFirst();
    reached
        .keySet()
        .removeIf(result -> isZero(result) || result.equals(new Expr.Literal(null, result.type())));
    Expr sum = null;
    for (Map.Entry<Expr, List<Expr>> result : reached.entrySet()) {
      Optional<Expr> measure = formula(result.getKey(), functions);
      if (measure.isEmpty() || (reached.size() > 1 && !addsUp(measure.get()))) {
        return Optional.empty();
      }
      List<Expr> any = result.getValue();
      Expr part = filtered(measure.get(), any.size() == 1 ? any.get(0) : new Expr.Or(any));
      sum = sum == null ? part : plusIgnoringNull(sum, part, functions);
    }
    return Optional.ofNullable(sum)
        .map(
            all ->
                zero.isEmpty() ? all : functions.bindScalar("coalesce", List.of(all, zero.get())));
  }

  private static Expr plusIgnoringNull(Expr left, Expr right, FunctionRegistry functions) {
    Expr both = functions.bindScalar("+", List.of(left, right));
    return functions.bindScalar("coalesce", List.of(both, left, right));
  }

  private static Expr filtered(Expr measure, Expr condition) {
    return new Expr.Call(Syntax.FILTERED, List.of(measure, condition), measure.type(), true);
  }

  /** Whether a formula is additive: its values for any groups sum to its value for their union. */
  boolean addsUp(Expr formula) {
    return isLinear(formula, column -> columnAddsUp(((Expr.ColumnRef) column).index()));
  }

  private boolean columnAddsUp(int column) {
    if (cube.attributes().get(column).role() != Cube.Role.MEASURE) {
      return cube.isMeasureOrMetric(column) && addsUp(cube.column(column));
    }
    if (cube.factsOf(column).isEmpty()) {
      return false;
    }
    List<AggregateCall> calls = cube.factsOf(column).get(0).calls();
    Expr measure = Objects.requireNonNull(cube.factsOf(column).get(0).measures().get(column));
    return !SymmetricAggregates.isPerLink(measure)
        && isLinear(
            measure,
            reference -> {
              AggregateCall call = calls.get(((Expr.ColumnRef) reference).index());
              return call.has(Property.ADDITIVE) && !call.distinct();
            });
  }

  private static boolean isLinear(Expr value, Predicate<Expr> ofColumn) {
    if (value instanceof Expr.ColumnRef) {
      return ofColumn.test(value);
    }
    List<Expr> operands = value.operands();
    Predicate<Expr> linear = operand -> isLinear(operand, ofColumn);
    Predicate<Expr> constant = operand -> operand.references().isEmpty();
    if (!(value instanceof Expr.Call call)) {
      return isZero(value) || (value instanceof Expr.Cast && linear.test(operands.get(0)));
    }
    return switch (call.function()) {
      case "+", "-", "negate", "coalesce" -> operands.stream().allMatch(linear);
      case "*" -> operands.stream().anyMatch(linear) && operands.stream().anyMatch(constant);
      case "/" -> linear.test(operands.get(0)) && constant.test(operands.get(1));
      case Syntax.FILTERED, Syntax.PER, CubeFunctions.PERIOD_AGO -> linear.test(operands.get(0));
      default -> false;
    };
  }

  private static boolean isZero(Expr value) {
    return value instanceof Expr.Literal literal
        ? literal.value() instanceof Number number && number.doubleValue() == 0
        : value instanceof Expr.Cast cast && isZero(cast.operand());
  }
}
