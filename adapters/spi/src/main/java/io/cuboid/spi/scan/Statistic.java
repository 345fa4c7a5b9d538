package io.cuboid.spi.scan;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;

/** Something about all of a split's rows that a {@link Cursor} may know without giving them. */
public record Statistic(Kind kind, int column) {
  public static final Statistic ROWS = new Statistic(Kind.ROWS, -1);

  /** The type of a {@link Kind#SUM}. */
  public static final Type SUM_TYPE = Type.decimal(Type.MAX_DIGITS, 0);

  /** The last three are asked only of columns in the LONG layout. */
  public enum Kind {
    /** The number of rows, as a BIGINT. */
    ROWS,
    /** The number of values that are not NULL, as a BIGINT. */
    COUNT,
    /** The sum of the values' longs, which is 0 if there are none. */
    SUM,
    /** The least value, or NULL. */
    MIN,
    /** The greatest value, or NULL. */
    MAX
  }

  /** A split's number of rows, and one row with a column for each statistic. */
  public record Summary(long rows, Batch values) {}
}
