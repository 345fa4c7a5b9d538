package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.planner.fact.DateTruncation;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.fact.StarJoin;
import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.planner.period.DateSpine;
import io.cuboid.planner.period.FactDays;
import io.cuboid.planner.period.Periods;
import io.cuboid.planner.period.TimeAxis;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds which of a cube's dimensions depend on the day in each fact, and reads their periods from
 * the data where no expression gives them.
 */
final class TimeDimensions {
  private final Cube cube;
  private final FactReader facts;
  private final Hints hints;
  private final Map<String, FactDays> daysByFact = new HashMap<>();

  TimeDimensions(Cube cube, FactReader facts, Hints hints) {
    this.cube = cube;
    this.facts = facts;
    this.hints = hints;
  }

  FactDays factDays(Fact fact) {
    return daysByFact.computeIfAbsent(
        fact.name(), name -> new FactDays(facts, fact, cube.timeOf(fact), hints));
  }

  /** The axis that the definition alone gives, without reading data. */
  TimeAxis axis(Fact fact, StarJoin query) {
    return new TimeAxis(fact, cube.timeOf(fact), query);
  }

  /**
   * The axis for a time metric. It includes the periods, read from the data, of those {@code
   * dimensions} that depend on the day without being computed from it.
   *
   * @param yearsSpanned the most years by which the metric moves a day
   * @param asTable whether the cube is read as a table; each group is then a day with rows, so its
   *     periods need no declaration
   */
  TimeAxis axis(
      CubeSlice slice,
      AggregateRequest request,
      BitSet dimensions,
      int yearsSpanned,
      boolean asTable) {
    Fact fact = request.fact();
    TimeAxis written = axis(fact, request.star());
    Map<Expr, Periods> fromData = new LinkedHashMap<>();
    for (int dimension : dimensions.stream().toArray()) {
      Expr value = slice.rewrite(cube.column(dimension), fact);
      boolean settled =
          value.references().isEmpty()
              || value.equals(cube.timeOf(fact))
              || written.isFunctionOfDay(value);
      if (cube.inheritedPeriods(fact).contains(dimension)) {
        fromData.put(value, inherited(dimension, fact, yearsSpanned));
      } else if (!settled
          && (cube.periods().contains(dimension)
              || followsTime(dimension, request, written, asTable))) {
        fromData.put(value, own(dimension, fact));
      }
    }
    Expr time = cube.timeOf(fact);
    Predicate<Expr> readsTimeOfDay =
        value -> !written.isFunctionOfDay(value) && !written.isTimeIndependent(value);
    boolean midnights =
        time.type().equals(Type.TIMESTAMP)
            && request.keysAndConditions().anyMatch(readsTimeOfDay)
            && factDays(fact).hasOnlyMidnights();
    return new TimeAxis(fact, time, request.star(), fromData, midnights);
  }

  /**
   * Whether the data shows that a dimension outside PERIODS depends on the day. Fails where a time
   * metric would be wrong without a declaration.
   */
  private boolean followsTime(
      int dimension, AggregateRequest request, TimeAxis axis, boolean asTable) {
    Fact fact = request.fact();
    FactDays.Kind kind = factDays(fact).kindOf(fact.rewrite(cube.column(dimension)));
    if (kind == FactDays.Kind.OTHER || kind == FactDays.Kind.CALENDAR || asTable) {
      return kind != FactDays.Kind.OTHER;
    }
    boolean byDay =
        request.keys().stream()
            .filter(axis::isFunctionOfDay)
            .anyMatch(
                key ->
                    DateTruncation.of(key).stream().anyMatch(cut -> cut.grain() == TimeGrain.DAY));
    if (kind == FactDays.Kind.PERIOD) {
      throw undeclared(dimension);
    }
    if (byDay) {
      throw SqlState.MISUSED_MEASURE.error(
          "A time metric cannot move the fact's own weekday '%1$s' along with single days; leave it out, or use DAYNAME(%2$s)"
              .formatted(cube.nameOf(dimension), cube.timeName()));
    }
    return false;
  }

  private CuboidException undeclared(int dimension) {
    String name = cube.nameOf(dimension);
    return SqlState.MISUSED_MEASURE.error(
        "The data shows '%s' to be a period of '%s', so a time metric must move it with the days. Declare it in the cube's PERIODS%s"
            .formatted(
                name,
                cube.timeName(),
                new SuggestedFixes(cube, facts.queries())
                    .withClause("PERIODS (" + Quoting.name(name) + ")")));
  }

  /** Fails if a period that is stored in a fact's rows has several values on one day. */
  void checkPeriods() {
    for (Fact fact : cube.facts()) {
      for (int period : cube.periods()) {
        if (fact.dimensions().containsKey(period)
            && cube.hasTime(fact)
            && !isFunctionOfDay(period, fact)) {
          own(period, fact);
        }
      }
    }
  }

  private boolean isFunctionOfDay(int dimension, Fact fact) {
    return new TimeAxis(fact, cube.timeOf(fact))
        .isFunctionOfDay(fact.rewrite(cube.column(dimension)));
  }

  private Periods own(int dimension, Fact fact) {
    return factDays(fact)
        .periodsOf(fact.rewrite(cube.column(dimension)))
        .orElseThrow(
            () ->
                SqlState.MISUSED_MEASURE.error(
                    "'%s' is no period: the fact '%s' has several of its values on one day. Take it out of PERIODS, or compute it from '%s'"
                        .formatted(cube.nameOf(dimension), fact.name(), cube.timeName())));
  }

  /** An inherited period, as the first fact that has it and the time dimension defines it. */
  private Periods inherited(int period, Fact target, int yearsSpanned) {
    cube.requireFactsOf(cube.column(period).references());
    Fact owner =
        cube.facts().stream()
            .filter(fact -> fact.dimensions().containsKey(period) && cube.hasTime(fact))
            .findFirst()
            .orElse(null);
    if (owner == null) {
      throw SqlState.MISUSED_MEASURE.error(
          "No fact has both the period '%s' and the time".formatted(cube.nameOf(period)));
    }
    if (!isFunctionOfDay(period, owner)) {
      return own(period, owner);
    }
    TimeAxis axis = new TimeAxis(owner, cube.timeOf(owner));
    Expr value = axis.overSpine(owner.rewrite(cube.column(period)));
    return new DateSpine(factDays(target), axis, yearsSpanned, List.of(value)).periods(value);
  }

  /** Fills in the table of inherited periods that {@link CubeSlice#on} left empty. */
  AggregateRequest withInheritedPeriods(AggregateRequest request) {
    Fact fact = request.fact();
    List<Integer> inherited = cube.inheritedPeriods(fact);
    StarJoin star = request.star();
    if (inherited.isEmpty()) {
      return request;
    }
    BitSet read =
        Plans.read(Stream.concat(request.values().stream(), star.conditions()).toList())
            .get(star.start(0) + 1, star.start(1));
    if (read.isEmpty()) {
      return request;
    }
    List<Optional<Periods>> periods = new ArrayList<>();
    for (int period : inherited) {
      periods.add(
          read.get(periods.size()) ? Optional.of(inherited(period, fact, 0)) : Optional.empty());
    }
    List<StarJoin.Link> links = new ArrayList<>(star.links());
    StarJoin.Link link = links.get(0);
    links.set(0, link.withTable(factDays(fact).table(link.table().columns(), periods)));
    return request.withStar(new StarJoin(star.centerWidth(), links, star.filters()));
  }
}
