package io.cuboid.planner.period;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.fact.TimeGrain;
import io.cuboid.spi.expr.Expr;
import java.time.LocalDate;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One step of a time metric, which maps a set of days to another. Nested metrics give a list of
 * steps, leading from a group's own days to those that its measure reads.
 */
public sealed interface TimeStep {
  /** The most years by which a step may move a day. */
  int MAX_YEARS = 100;

  /** The dimensions and conditions that it reads. */
  List<Expr> expressions();

  TimeStep map(UnaryOperator<Expr> change);

  /** The most years by which it moves a day. */
  default int yearsSpanned() {
    return 0;
  }

  /** A unit of time: the calendar's own, or the periods of a dimension. */
  sealed interface Unit {}

  /** A day, week, month, quarter or year. */
  record CalendarUnit(TimeGrain grain) implements Unit {}

  /** A dimension of {@code PERIODS}. */
  record CustomPeriod(Expr dimension) implements Unit {}

  /** {@code PERIOD_AGO}, {@code PERIOD_TO_DATE} with a count of 1, or {@code ROLLING}. */
  record Window(Kind kind, Unit unit, int count) implements TimeStep {
    /** Which of the three. */
    public enum Kind {
      AGO,
      TO_DATE,
      ROLLING
    }

    @Override
    public List<Expr> expressions() {
      return unit instanceof CustomPeriod period ? List.of(period.dimension()) : List.of();
    }

    @Override
    public TimeStep map(UnaryOperator<Expr> change) {
      return unit instanceof CustomPeriod period
          ? new Window(kind, new CustomPeriod(change.apply(period.dimension())), count)
          : this;
    }

    @Override
    public int yearsSpanned() {
      if (unit instanceof CalendarUnit calendar) {
        LocalDate last = calendar.grain().plus(LocalDate.EPOCH, Math.abs(count)).minusDays(1);
        return 1 + last.getYear() - LocalDate.EPOCH.getYear();
      }
      // A custom period is taken to last a year at most.
      return 1 + Math.min(MAX_YEARS, Math.abs(count));
    }
  }

  /**
   * {@code CLOSING} or {@code OPENING}.
   *
   * @param dimensions if any, each combination of their values gets its own last or first day
   */
  record Balance(boolean closing, List<Expr> dimensions) implements TimeStep {
    @Override
    public List<Expr> expressions() {
      return dimensions;
    }

    @Override
    public TimeStep map(UnaryOperator<Expr> change) {
      return new Balance(closing, Plans.map(dimensions, change));
    }
  }

  /** {@code FILTER}. */
  record Filter(List<Expr> conditions) implements TimeStep {
    @Override
    public List<Expr> expressions() {
      return conditions;
    }

    @Override
    public TimeStep map(UnaryOperator<Expr> change) {
      return new Filter(Plans.map(conditions, change));
    }
  }

  default boolean isAgo() {
    return this instanceof Window move && move.kind() == Window.Kind.AGO;
  }

  /** Whether it keeps disjoint sets of days disjoint, so that the groups' values add up. */
  default boolean isAdditive() {
    return isAgo() || this instanceof Filter;
  }

  /** Whether it is a balance that picks a day for each value of some dimensions. */
  default boolean isPerValue() {
    return this instanceof Balance balance && !balance.dimensions().isEmpty();
  }
}
