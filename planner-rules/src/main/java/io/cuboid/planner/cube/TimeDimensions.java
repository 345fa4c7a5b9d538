package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.Facts;
import io.cuboid.planner.fact.Grain;
import io.cuboid.planner.fact.Request;
import io.cuboid.planner.fact.Star;
import io.cuboid.planner.fact.Truncation;
import io.cuboid.planner.period.Calendar;
import io.cuboid.planner.period.Periods;
import io.cuboid.planner.period.TimeAxis;
import io.cuboid.planner.period.Timeline;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds out which of a cube's dimensions follow the time in each fact, and by what periods. */
final class TimeDimensions {
  private final Cube cube;
  private final Facts facts;
  private final Hints hints;
  private final Map<String, Timeline> timelines = new HashMap<>();

  TimeDimensions(Cube cube, Facts facts, Hints hints) {
    this.cube = cube;
    this.facts = facts;
    this.hints = hints;
  }

  Timeline timeline(Fact fact) {
    return timelines.computeIfAbsent(
        fact.name(), name -> new Timeline(facts, fact, time(fact), hints));
  }

  /** As far as the definition tells, without a look at the data. */
  TimeAxis axis(Fact fact, Star query) {
    return new TimeAxis(fact, time(fact), query);
  }

  /**
   * With the periods of those dimensions that the fact has no way to compute from the day.
   *
   * @param reach the most years by which a day moves
   * @param asTable whether each group is a day with rows, whose periods are then beyond doubt
   */
  TimeAxis axis(Slice slice, Request request, BitSet dimensions, int reach, boolean asTable) {
    Fact fact = request.fact();
    TimeAxis written = axis(fact, request.star());
    Map<Expr, Periods> fromData = new LinkedHashMap<>();
    for (int dimension : dimensions.stream().toArray()) {
      Expr value = slice.restate(cube.column(dimension), fact);
      boolean settled =
          value.references().isEmpty() || value.equals(time(fact)) || written.isOfDay(value);
      if (cube.periodsLentTo(fact).contains(dimension)) {
        fromData.put(value, lent(dimension, fact, reach));
      } else if (!settled
          && (cube.periods().contains(dimension)
              || followsTime(dimension, request, written, asTable))) {
        fromData.put(value, own(dimension, fact));
      }
    }
    boolean withinDays =
        time(fact).type().equals(Type.TIMESTAMP)
            && Stream.concat(request.keys().stream(), request.star().conditions())
                .anyMatch(value -> !written.isOfDay(value) && !written.isTimeless(value));
    return new TimeAxis(
        fact,
        time(fact),
        request.star(),
        fromData,
        withinDays && timeline(fact).hasOnlyMidnights());
  }

  /** For a dimension that is not among the periods. */
  private boolean followsTime(int dimension, Request request, TimeAxis axis, boolean asTable) {
    Fact fact = request.fact();
    Timeline.Kind kind = timeline(fact).kindOf(fact.restate(cube.column(dimension)));
    if (kind == Timeline.Kind.OTHER || kind == Timeline.Kind.CALENDAR || asTable) {
      return kind != Timeline.Kind.OTHER;
    }
    boolean byDay =
        request.keys().stream()
            .filter(axis::isOfDay)
            .anyMatch(key -> Truncation.of(key).stream().anyMatch(cut -> cut.grain() == Grain.DAY));
    if (kind == Timeline.Kind.PERIOD) {
      throw undeclared(dimension);
    }
    if (byDay) {
      throw SqlState.MISUSED_MEASURE.error(
          "A time metric cannot move the fact's own weekday '%1$s' along with single days; leave it out, or use DAYNAME(%2$s)"
              .formatted(cube.nameOf(dimension), cube.nameOf(cube.time().orElseThrow())));
    }
    return false;
  }

  private CuboidException undeclared(int dimension) {
    String name = cube.nameOf(dimension);
    return SqlState.MISUSED_MEASURE.error(
        "The data shows '%s' to be a period of '%s', so a time metric must move it with the days. Declare it in the cube's PERIODS%s"
            .formatted(
                name,
                cube.nameOf(cube.time().orElseThrow()),
                new Corrections(cube, facts.probe())
                    .withClause("PERIODS (" + Quoting.name(name) + ")")));
  }

  /** Fails if the day does not determine a period that only some fact's rows tell. */
  void checkPeriods() {
    for (Fact fact : cube.facts()) {
      for (int period : cube.periods()) {
        if (fact.dimensions().containsKey(period)
            && fact.dimensions().containsKey(cube.time().orElseThrow())
            && !isOfDay(period, fact)) {
          own(period, fact);
        }
      }
    }
  }

  private boolean isOfDay(int dimension, Fact fact) {
    return axis(fact, Star.bare(fact.star().width())).isOfDay(fact.restate(cube.column(dimension)));
  }

  private Periods own(int dimension, Fact fact) {
    return timeline(fact)
        .periodsOf(fact.restate(cube.column(dimension)))
        .orElseThrow(
            () ->
                SqlState.MISUSED_MEASURE.error(
                    "'%s' is no period: the fact '%s' has several of its values on one day. Take it out of PERIODS, or compute it from '%s'"
                        .formatted(
                            cube.nameOf(dimension),
                            fact.name(),
                            cube.nameOf(cube.time().orElseThrow()))));
  }

  /** From the first fact that has the period, for the days of one that lacks it. */
  private Periods lent(int period, Fact borrower, int reach) {
    cube.requireFactsOf(cube.column(period).references());
    Fact owner =
        cube.facts().stream()
            .filter(
                fact ->
                    fact.dimensions()
                        .keySet()
                        .containsAll(List.of(period, cube.time().orElseThrow())))
            .findFirst()
            .orElseThrow(
                () ->
                    SqlState.MISUSED_MEASURE.error(
                        "No fact has both the period '%s' and the time"
                            .formatted(cube.nameOf(period))));
    if (!isOfDay(period, owner)) {
      return own(period, owner);
    }
    TimeAxis axis = axis(owner, Star.bare(owner.star().width()));
    Expr value = axis.overCalendar(owner.restate(cube.column(period)));
    return new Calendar(timeline(borrower), axis, reach, List.of(value)).periods(value);
  }

  /** Fills the table through which a request reads the periods that its fact lacks. */
  Request withLentPeriods(Request request) {
    Fact fact = request.fact();
    List<Integer> lent = cube.periodsLentTo(fact);
    Star star = request.star();
    if (lent.isEmpty()) {
      return request;
    }
    BitSet read =
        Plans.read(Stream.concat(request.values().stream(), star.conditions()).toList())
            .get(star.start(0) + 1, star.start(1));
    List<Star.Link> links = new ArrayList<>(star.links());
    Star.Link link = links.get(0);
    if (!read.isEmpty()) {
      List<Optional<Periods>> periods =
          lent.stream()
              .map(
                  period ->
                      Optional.of(period)
                          .filter(wanted -> read.get(lent.indexOf(wanted)))
                          .map(wanted -> lent(wanted, fact, 0)))
              .toList();
      Plan table = timeline(fact).table(link.table().columns(), periods);
      links.set(0, new Star.Link(link.kind(), table, link.conditions()));
    }
    return request.within(new Star(star.centerWidth(), links, star.filters()));
  }

  private Expr time(Fact fact) {
    return fact.restate(cube.column(cube.time().orElseThrow()));
  }
}
