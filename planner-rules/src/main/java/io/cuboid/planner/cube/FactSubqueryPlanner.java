package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.SymmetricAggregates;
import io.cuboid.planner.period.TimeAxis;
import io.cuboid.planner.period.TimeMetricAggregation;
import io.cuboid.planner.period.TimeStep;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses the {@link FactSubquery} that computes a measure in a given context, and builds the plan
 * of each subquery.
 */
final class FactSubqueryPlanner {
  private final Cube cube;
  private final FactReader facts;
  private final TimeDimensions time;
  private final Map<FactSubquery, TimeAxis> axes = new HashMap<>();

  /**
   * The subquery that computes a measure, and the conditions to add to the FILTER of its aggregate
   * calls.
   */
  record MeasureInput(FactSubquery subquery, List<Expr> conditions) {
    MeasureInput per(OptionalInt link) {
      return new MeasureInput(subquery.per(link), conditions);
    }
  }

  FactSubqueryPlanner(Cube cube, FactReader facts, Hints hints) {
    this.cube = cube;
    this.facts = facts;
    time = new TimeDimensions(cube, facts, hints);
  }

  FactReader facts() {
    return facts;
  }

  /** The subquery that groups a fact by a slice, with no modifier. */
  static FactSubquery plain(CubeSlice slice, Fact fact) {
    List<Integer> keys = List.copyOf(slice.keys().keySet());
    return new FactSubquery(slice.on(fact), keys, List.of(), LocalDate.MIN, OptionalInt.empty());
  }

  /**
   * The subquery for one measure of a fact.
   *
   * @param asTable whether the cube is read as a table, where a time metric that has no meaning
   *     gives an empty result rather than an error
   */
  Optional<MeasureInput> inputOf(
      MeasureContext context, Fact fact, String measure, boolean asTable) {
    CubeSlice slice = context.slice();
    UnaryOperator<Expr> rewrite = value -> slice.rewrite(value, fact);
    FactSubquery plain = plain(slice, fact);
    List<TimeStep> written = context.timeSteps();
    List<Expr> conditions = new ArrayList<>();
    context.steps().stream()
        .skip(written.size())
        .forEach(filter -> conditions.addAll(filter.map(rewrite).expressions()));
    if (written.isEmpty()) {
      return Optional.of(new MeasureInput(plain, conditions));
    }
    AggregateRequest request = plain.request();
    BitSet dimensions =
        context.dimensions(written.stream().filter(step -> !step.isPerValue()).toList());
    int years = written.stream().mapToInt(TimeStep::yearsSpanned).sum();
    TimeAxis axis = time.axis(slice, request, dimensions, years, asTable);

    // A condition on the day stays a step. Any other filters the fact's rows.
    List<Expr> used = new ArrayList<>(Plans.concat(request.keys(), request.star().filters()));
    List<TimeStep> steps = new ArrayList<>();
    for (TimeStep step : written.stream().map(each -> each.map(rewrite)).toList()) {
      if (step instanceof TimeStep.Filter filter) {
        used.addAll(filter.conditions());
        filter.conditions().stream().filter(axis::isTimeIndependent).forEach(conditions::add);
        List<Expr> ofDay = filter.conditions().stream().filter(axis::isFunctionOfDay).toList();
        steps.addAll(ofDay.isEmpty() ? List.of() : List.of(new TimeStep.Filter(ofDay)));
      } else {
        steps.add(step);
      }
    }
    written.stream()
        .filter(TimeStep::isPerValue)
        .forEach(step -> requireTimeless(step, rewrite, axis));
    Optional<CuboidException> problem = problem(used, steps, request, axis, measure);
    if (problem.isPresent() && !asTable) {
      throw problem.get();
    }
    LocalDate lastDay =
        context.timeFacts().stream()
            .flatMap(each -> time.factDays(each).lastDay().stream())
            .max(Comparator.naturalOrder())
            .orElse(LocalDate.EPOCH);
    FactSubquery subquery =
        new FactSubquery(request, plain.keys(), steps, lastDay, OptionalInt.empty());
    axes.putIfAbsent(subquery, axis);
    return Optional.of(new MeasureInput(subquery, conditions)).filter(found -> problem.isEmpty());
  }

  private void requireTimeless(TimeStep balance, UnaryOperator<Expr> rewrite, TimeAxis axis) {
    for (Expr dimension : balance.expressions()) {
      int column = ((Expr.ColumnRef) dimension).index();
      if (cube.periods().contains(column) || !axis.isTimeIndependent(rewrite.apply(dimension))) {
        throw SqlState.MISUSED_MEASURE.error(
            "CLOSING and OPENING give a day to each value of dimensions other than time; group by '%s' instead"
                .formatted(cube.nameOf(column)));
      }
    }
  }

  private Optional<CuboidException> problem(
      List<Expr> used,
      List<TimeStep> steps,
      AggregateRequest request,
      TimeAxis axis,
      String measure) {
    String day = cube.timeName();
    if (!axis.hasSeparateJoins()
        || !used.stream()
            .allMatch(value -> axis.isFunctionOfDay(value) || axis.isTimeIndependent(value))) {
      return Optional.of(
          SqlState.NOT_SUPPORTED.error(
              "A period of '%1$s' moves by whole days of '%2$s'; group and filter by what the day alone decides, such as CAST(%2$s AS DATE), not by a time of day or by a condition that mixes time with another dimension"
                  .formatted(measure, day)));
    }
    boolean hasPeriod =
        !(steps.get(0) instanceof TimeStep.Window)
            || axis.isJoinedOnDay()
            || Stream.concat(request.keys().stream(), request.star().filters().stream())
                .anyMatch(axis::isFunctionOfDay);
    return hasPeriod
        ? Optional.empty()
        : Optional.of(
            SqlState.MISUSED_MEASURE.error(
                "PERIOD_AGO, PERIOD_TO_DATE and ROLLING need a period to start from; group or filter by the time dimension '%s'"
                    .formatted(day)));
  }

  /**
   * Whether an expression of a slice changes with a fact's time, as far as the definition tells.
   */
  boolean readsTime(Expr value, CubeSlice slice, Fact fact) {
    return cube.hasTime(fact)
        && (cube.periods().stream().anyMatch(value.references()::get)
            || !time.axis(fact, slice.on(fact).star())
                .isTimeIndependent(slice.rewrite(value, fact)));
  }

  /**
   * A subquery's plan: its keys, the calls, then the grouping set's index if there are sets.
   *
   * @param wanted the key values of the only groups for which a time metric is needed, if known
   */
  Plan answer(FactSubquery subquery, List<AggregateCall> calls, Optional<Plan> wanted) {
    Function<AggregateRequest, Plan> answers =
        request ->
            subquery.steps().isEmpty()
                ? facts.answer(time.withInheritedPeriods(request))
                : overTime(subquery, request).answer(wanted);
    AggregateRequest request = subquery.request().withCalls(calls);
    return subquery.per().isPresent()
        ? new SymmetricAggregates(request.fact(), subquery.per().getAsInt())
            .countingRowsOnce(request, answers)
        : answers.apply(request);
  }

  /** The keys of each group of a slice in which any of some facts has rows. */
  Plan groups(CubeSlice slice, List<Fact> some) {
    List<Plan> each =
        some.stream().map(fact -> answer(plain(slice, fact), List.of(), Optional.empty())).toList();
    return each.size() == 1
        ? each.get(0)
        : Plans.aggregate(new Plan.UnionAll(each), Plans.columns(each.get(0)), List.of());
  }

  private TimeMetricAggregation overTime(FactSubquery subquery, AggregateRequest request) {
    Fact fact = request.fact();
    TimeAxis axis = Objects.requireNonNull(axes.get(subquery.per(OptionalInt.empty())));
    List<Integer> timeKeys =
        IntStream.range(0, subquery.keys().size())
            .filter(key -> axis.isFunctionOfDay(request.keys().get(key)))
            .boxed()
            .toList();
    List<Expr> used = new ArrayList<>(request.keys().subList(0, subquery.keys().size()));
    subquery.steps().forEach(step -> used.addAll(step.expressions()));
    List<Expr> declared =
        cube.periods().stream()
            .flatMap(period -> Stream.ofNullable(fact.dimensions().get(period)))
            .filter(period -> used.contains(period) && axis.isFunctionOfDay(period))
            .toList();
    return new TimeMetricAggregation(
        time.factDays(fact),
        axis,
        time.withInheritedPeriods(request),
        timeKeys,
        subquery.steps(),
        subquery.lastDay(),
        declared);
  }
}
