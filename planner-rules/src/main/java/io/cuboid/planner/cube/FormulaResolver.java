package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.planner.period.TimeStep;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Validates formulas, the expressions over measures in a metric or in {@code MEASURE(...)}, and
 * resolves the names of time units and hierarchies in them.
 */
record FormulaResolver(Cube cube) {
  Expr checked(Expr formula) {
    check(formula);
    for (int column : named(formula).stream().toArray()) {
      if (cube.hidden().get(column)) {
        throw SqlState.DENIED.error(
            "The dimension '%s' of '%s' is restricted".formatted(cube.nameOf(column), cube.name()));
      }
    }
    return formula;
  }

  /** The dimensions that a formula's modifiers name. */
  BitSet named(Expr formula) {
    BitSet named = new BitSet();
    for (Expr part : formula.walk().filter(CubeFunctions::isModifier).toList()) {
      Expr.Call call = (Expr.Call) part;
      if (call.function().equals(CubeFunctions.SHARE)) {
        levels(call).forEach(named::set);
      } else if (call.function().equals(Syntax.IGNORING)) {
        named.or(dimensions(call));
      } else if (CubeFunctions.isTimeMetric(call)) {
        named.or(Plans.read(step(call).expressions()));
      }
    }
    return named;
  }

  private void check(Expr formula) {
    if (formula instanceof Expr.ColumnRef column && !cube.isMeasureOrMetric(column.index())) {
      throw SqlState.MISUSED_MEASURE.error(
          cube.isDimension(column.index())
              ? "'%s' is a dimension, not a measure; group by it, or test it in FILTER (WHERE ...)"
                  .formatted(cube.nameOf(column.index()))
              : "A measure cannot be mixed with another table's columns under an aggregate; write MEASURE(m) by itself, and compute outside it");
    }
    if (!CubeFunctions.isModifier(formula)) {
      formula.operands().forEach(this::check);
      return;
    }
    Expr.Call call = (Expr.Call) formula;
    check(call.operands().get(0));
    if (call.function().equals(Syntax.PER)) {
      throw MeasureValidator.misplaced(call);
    } else if (call.function().equals(Syntax.FILTERED)) {
      checkCondition(call.operands().get(1));
    } else if (CubeFunctions.isTimeMetric(call)) {
      checkTime(call);
    }
  }

  void checkCondition(Expr condition) {
    OptionalInt measure = cube.firstMeasureIn(condition.references());
    if (measure.isPresent()) {
      throw SqlState.MISUSED_MEASURE.error(
          "FILTER tests dimensions, and '%s' is a measure; write a CASE"
              .formatted(cube.nameOf(measure.getAsInt())));
    }
  }

  private void checkTime(Expr period) {
    String function = CubeFunctions.spelling(period);
    if (cube.time().isEmpty()) {
      throw SqlState.MISUSED_MEASURE.error(function + " needs the cube to name its TIME dimension");
    }
    for (Fact fact : cube.factsReadBy(period)) {
      if (!cube.hasTime(fact)) {
        throw SqlState.MISUSED_MEASURE.error(
            "%s needs the time dimension '%s', which the fact '%s' lacks"
                .formatted(function, cube.timeName(), fact.name()));
      }
    }
  }

  /**
   * The dimensions that {@code IGNORING} drops. Dropping the time dimension drops its periods too.
   */
  BitSet ignored(Expr.Call ignoring) {
    BitSet ignored = dimensions(ignoring);
    if (cube.time().stream().anyMatch(ignored::get)) {
      cube.periods().forEach(ignored::set);
    }
    return ignored;
  }

  /** The dimensions that a modifier lists after its measure. A hierarchy stands for its levels. */
  private BitSet dimensions(Expr.Call call) {
    BitSet dimensions = new BitSet();
    for (Expr operand : call.operands().subList(1, call.operands().size())) {
      if (operand instanceof Expr.ColumnRef column && cube.isDimension(column.index())) {
        dimensions.set(column.index());
      } else if (call.function().equals(Syntax.IGNORING) && !Literals.textOf(operand).isEmpty()) {
        cube.levelsOf(Literals.textOf(operand))
            .orElseThrow(() -> unknown("dimension or hierarchy", operand, dimensionNames()))
            .forEach(dimensions::set);
      } else {
        throw SqlState.MISUSED_MEASURE.error(
            CubeFunctions.spelling(call) + " takes the names of dimensions");
      }
    }
    return dimensions;
  }

  /** The levels of the hierarchy that {@code SHARE} names, from the coarsest. */
  List<Integer> levels(Expr.Call share) {
    if (share.operands().size() != 2) {
      throw SqlState.UNKNOWN_FUNCTION.error("Write SHARE(measure, hierarchy)");
    }
    Expr name = share.operands().get(1);
    return cube.levelsOf(Literals.textOf(name))
        .orElseThrow(() -> unknown("hierarchy", name, Stream.empty()));
  }

  private Stream<String> dimensionNames() {
    return IntStream.range(0, cube.width())
        .filter(column -> cube.isDimension(column) && !cube.hidden().get(column))
        .mapToObj(cube::nameOf);
  }

  private CuboidException unknown(String what, Expr name, Stream<String> others) {
    List<String> names =
        Stream.concat(cube.hierarchies().stream().map(Cube.Hierarchy::name), others).toList();
    return SqlState.UNKNOWN_COLUMN.error(
        "Unknown %s '%s'%s"
            .formatted(
                what, Literals.textOf(name), Names.suggestion(Literals.textOf(name), names)));
  }

  /** The step that a call of a time metric stands for. */
  TimeStep step(Expr.Call call) {
    return switch (call.function()) {
      case CubeFunctions.PERIOD_AGO -> move(TimeStep.Window.Kind.AGO, call, "a whole number, ");
      case CubeFunctions.ROLLING ->
          move(TimeStep.Window.Kind.ROLLING, call, "a whole number from 1, ");
      case CubeFunctions.PERIOD_TO_DATE -> move(TimeStep.Window.Kind.TO_DATE, call, "");
      default ->
          new TimeStep.Balance(
              call.function().equals(CubeFunctions.CLOSING),
              dimensions(call).stream().mapToObj(cube::column).toList());
    };
  }

  private TimeStep move(TimeStep.Window.Kind kind, Expr.Call call, String countWanted) {
    List<Expr> operands = call.operands();
    Optional<TimeStep.Unit> unit = unit(operands.get(operands.size() - 1));
    Object written =
        countWanted.isEmpty()
            ? (Object) 1L
            : operands.get(1) instanceof Expr.Literal literal ? literal.value() : null;
    if (unit.isEmpty()
        || operands.size() != (countWanted.isEmpty() ? 2 : 3)
        || !(written instanceof Long count)
        || (kind == TimeStep.Window.Kind.ROLLING && count < 1)) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "Write %s(measure, %sunit), where the unit is DAY, WEEK, MONTH, QUARTER, YEAR or one of the cube's PERIODS"
              .formatted(CubeFunctions.spelling(call), countWanted));
    }
    LocalDate start = LocalDate.EPOCH;
    TimeGrain grain =
        unit.get() instanceof TimeStep.CalendarUnit standard ? standard.grain() : TimeGrain.DAY;
    if (count != count.intValue()
        || Math.abs(count) > TimeStep.MAX_YEARS * 366
        || grain.plus(start, Math.abs(count)).isAfter(start.plusYears(TimeStep.MAX_YEARS))) {
      throw SqlState.LIMIT_EXCEEDED.error(
          CubeFunctions.spelling(call) + " goes back at most " + TimeStep.MAX_YEARS + " years");
    }
    return new TimeStep.Window(kind, unit.get(), count.intValue());
  }

  /** Resolves a unit's name. One of the cube's PERIODS hides a calendar unit of the same name. */
  private Optional<TimeStep.Unit> unit(Expr name) {
    for (int period : cube.periods()) {
      if (Names.key(cube.nameOf(period)).equals(Names.key(Literals.textOf(name)))) {
        return Optional.of(new TimeStep.CustomPeriod(cube.column(period)));
      }
    }
    return TimeGrain.named(name)
        .filter(grain -> grain != TimeGrain.HOUR)
        .map(TimeStep.CalendarUnit::new);
  }
}
