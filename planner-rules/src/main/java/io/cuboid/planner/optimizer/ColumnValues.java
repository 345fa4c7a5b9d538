package io.cuboid.planner.optimizer;

import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values of a column in the table that they come from, before any filter.
 *
 * @param count how many are distinct: an estimate if {@code known}, and otherwise an upper bound
 * @param tableRows the rows of that table
 * @param bounds their least and greatest, if those are known
 */
record ColumnValues(double count, boolean known, double tableRows, Table.@Nullable Bounds bounds) {
  /** A stretch of the number line, on which dates and timestamps count in days. */
  record Interval(double least, double most) {
    double length() {
      return most - least;
    }
  }

  static ColumnValues unknown(double rows) {
    return new ColumnValues(rows, false, rows, null);
  }

  /** A value's place on the number line; NaN if it has none. */
  static double position(@Nullable Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    } else if (value instanceof LocalDate day) {
      return (double) day.toEpochDay();
    } else if (value instanceof LocalDateTime moment) {
      return (double) Values.toLong(moment, Type.TIMESTAMP) / Values.MICROS_PER_DAY;
    }
    return value instanceof LocalTime time ? time.toSecondOfDay() : Double.NaN;
  }

  /** Where the values lie, if that is known and is more than a point. */
  Optional<Interval> interval() {
    return Optional.ofNullable(bounds)
        .map(ends -> new Interval(position(ends.least()), position(ends.most())))
        .filter(interval -> Double.isFinite(interval.length()) && interval.length() > 0);
  }

  ColumnValues withoutBounds() {
    return new ColumnValues(count, known, tableRows, null);
  }

  /** The values of both, of which those of the smaller are taken to be among the other's. */
  ColumnValues union(ColumnValues other) {
    Table.Bounds both = null;
    if (bounds != null && other.bounds != null) {
      both =
          new Table.Bounds(
              (position(bounds.least()) <= position(other.bounds.least()) ? bounds : other.bounds)
                  .least(),
              (position(bounds.most()) >= position(other.bounds.most()) ? bounds : other.bounds)
                  .most());
    }
    return new ColumnValues(
        Math.max(count, other.count), known && other.known, tableRows + other.tableRows, both);
  }

  /**
   * Among how many values a join's key finds its partner, if this side has {@code rows} rows.
   *
   * <p>A calendar may span two centuries and its facts five years. People ask about rows that
   * exist, so the rows that a filter leaves are taken to lie where the two sides overlap, provided
   * that they fit there.
   */
  double countAgainst(ColumnValues partner, double rows) {
    Interval own = interval().orElse(null);
    Interval other = partner.interval().orElse(null);
    if (own == null || other == null) {
      return count;
    }
    double overlap = Math.min(own.most, other.most) - Math.max(own.least, other.least);
    double inOverlap = 1 + (count - 1) * overlap / own.length();
    return rows <= inOverlap ? inOverlap : count;
  }
}
