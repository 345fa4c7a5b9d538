package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.Facts;
import io.cuboid.planner.fact.FanOut;
import io.cuboid.planner.fact.Request;
import io.cuboid.planner.period.Step;
import io.cuboid.planner.period.TimeAggregation;
import io.cuboid.planner.period.TimeAxis;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.AggregateCall;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import java.time.LocalDate;
import java.util.ArrayList;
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

/** Finds the term from which a measure is read in some context, and plans each term. */
final class Terms {
  private final Cube cube;
  private final Facts facts;
  private final TimeDimensions time;
  private final Map<Term, TimeAxis> axes = new HashMap<>();

  /** A term, and what a measure's calls in it must filter by. */
  record Placement(Term term, List<Expr> conditions) {}

  Terms(Cube cube, Facts facts, Hints hints) {
    this.cube = cube;
    this.facts = facts;
    time = new TimeDimensions(cube, facts, hints);
  }

  Facts facts() {
    return facts;
  }

  /** A fact's own rows in each group of a slice. */
  static Term plain(Slice slice, Fact fact) {
    return new Term(
        slice.on(fact),
        List.copyOf(slice.keys().keySet()),
        List.of(),
        LocalDate.MIN,
        OptionalInt.empty());
  }

  /**
   * Where a measure of a fact is read.
   *
   * @param asTable whether the groups are the cube's rows, where a time metric that has no meaning
   *     is absent rather than an error
   */
  Optional<Placement> place(MeasureContext context, Fact fact, String measure, boolean asTable) {
    Slice slice = context.slice();
    UnaryOperator<Expr> restate = value -> slice.restate(value, fact);
    Term plain = plain(slice, fact);
    List<Step> written = context.timeSteps();
    List<Expr> conditions = new ArrayList<>();
    context.steps().stream()
        .skip(written.size())
        .forEach(filter -> conditions.addAll(filter.map(restate).expressions()));
    if (written.isEmpty()) {
      return Optional.of(new Placement(plain, conditions));
    }
    Request request = plain.request();
    TimeAxis axis =
        time.axis(
            slice,
            request,
            context.dimensions(written.stream().filter(step -> !step.isPerValue()).toList()),
            written.stream().mapToInt(Step::reach).sum(),
            asTable);

    // Conditions on time choose days on their way, and the others choose among the rows read.
    List<Expr> used = new ArrayList<>(Plans.concat(request.keys(), request.star().filters()));
    List<Step> steps = new ArrayList<>();
    for (Step step : written.stream().map(each -> each.map(restate)).toList()) {
      if (step instanceof Step.Filter filter) {
        used.addAll(filter.conditions());
        filter.conditions().stream().filter(axis::isTimeless).forEach(conditions::add);
        List<Expr> ofDay = filter.conditions().stream().filter(axis::isOfDay).toList();
        steps.addAll(ofDay.isEmpty() ? List.of() : List.of(new Step.Filter(ofDay)));
      } else {
        steps.add(step);
      }
    }
    written.stream().filter(Step::isPerValue).forEach(step -> requireTimeless(step, restate, axis));
    Optional<CuboidException> problem = problem(used, steps, request, axis, measure);
    if (problem.isPresent() && !asTable) {
      throw problem.get();
    }
    LocalDate lastDay =
        context.timed().stream()
            .flatMap(each -> time.timeline(each).lastDay().stream())
            .max(Comparator.naturalOrder())
            .orElse(LocalDate.EPOCH);
    Term term = new Term(request, plain.keys(), steps, lastDay, OptionalInt.empty());
    axes.putIfAbsent(term, axis);
    return Optional.of(new Placement(term, conditions)).filter(found -> problem.isEmpty());
  }

  private void requireTimeless(Step balance, UnaryOperator<Expr> restate, TimeAxis axis) {
    for (Expr dimension : balance.expressions()) {
      int column = ((Expr.ColumnRef) dimension).index();
      if (cube.periods().contains(column) || !axis.isTimeless(restate.apply(dimension))) {
        throw SqlState.MISUSED_MEASURE.error(
            "CLOSING and OPENING give a day to each value of dimensions other than time; group by '%s' instead"
                .formatted(cube.nameOf(column)));
      }
    }
  }

  private Optional<CuboidException> problem(
      List<Expr> used, List<Step> steps, Request request, TimeAxis axis, String measure) {
    String day = cube.nameOf(cube.time().orElseThrow());
    if (!axis.hasSeparateJoins()
        || !used.stream().allMatch(value -> axis.isOfDay(value) || axis.isTimeless(value))) {
      return Optional.of(
          SqlState.NOT_SUPPORTED.error(
              "A period of '%1$s' moves by whole days of '%2$s'; group and filter by what the day alone decides, such as CAST(%2$s AS DATE), not by a time of day or by a condition that mixes time with another dimension"
                  .formatted(measure, day)));
    }
    boolean hasPeriod =
        !(steps.get(0) instanceof Step.Move)
            || axis.isJoinedOnDay()
            || Stream.concat(request.keys().stream(), request.star().filters().stream())
                .anyMatch(axis::isOfDay);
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
  boolean readsTime(Expr value, Slice slice, Fact fact) {
    return cube.time().stream().anyMatch(fact.dimensions()::containsKey)
        && (cube.periods().stream().anyMatch(value.references()::get)
            || !time.axis(fact, slice.on(fact).star()).isTimeless(slice.restate(value, fact)));
  }

  /**
   * The term's keys, the calls and any set's number.
   *
   * @param wanted rows of its keys, if a time metric is needed for only those groups
   */
  Plan answer(Term term, List<AggregateCall> calls, Optional<Plan> wanted) {
    Function<Request, Plan> answers =
        request ->
            term.steps().isEmpty()
                ? facts.answer(time.withLentPeriods(request))
                : overTime(term, request).answer(wanted);
    Request request = term.request().calling(calls);
    return term.per().isPresent()
        ? new FanOut(request.fact(), term.per().getAsInt()).once(request, answers)
        : answers.apply(request);
  }

  /** The keys of each group of a slice in which any of some facts has rows. */
  Plan groups(Slice slice, List<Fact> some) {
    List<Plan> each =
        some.stream().map(fact -> answer(plain(slice, fact), List.of(), Optional.empty())).toList();
    return each.size() == 1
        ? each.get(0)
        : Plans.aggregate(new Plan.UnionAll(each), Plans.columns(each.get(0)), List.of());
  }

  private TimeAggregation overTime(Term term, Request request) {
    Fact fact = request.fact();
    TimeAxis axis = Objects.requireNonNull(axes.get(term.per(OptionalInt.empty())));
    List<Integer> timeKeys =
        IntStream.range(0, term.keys().size())
            .filter(key -> axis.isOfDay(request.keys().get(key)))
            .boxed()
            .toList();
    List<Expr> used = new ArrayList<>(request.keys().subList(0, term.keys().size()));
    term.steps().forEach(step -> used.addAll(step.expressions()));
    List<Expr> declared =
        cube.periods().stream()
            .flatMap(period -> Stream.ofNullable(fact.dimensions().get(period)))
            .filter(period -> used.contains(period) && axis.isOfDay(period))
            .toList();
    return new TimeAggregation(
        time.timeline(fact),
        axis,
        time.withLentPeriods(request),
        timeKeys,
        term.steps(),
        term.lastDay(),
        declared);
  }
}
