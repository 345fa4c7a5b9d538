package io.cuboid.spi.expr;

import org.jspecify.annotations.Nullable;

/**
 * An aggregate, or a function such as {@code rank} or {@code lag}, over a frame of rows.
 *
 * <p>In a ROWS frame an edge's value is a BIGINT distance from the current row, negative before it.
 * In a RANGE frame it is the order key's value at that edge, computed from the current row, such as
 * {@code day - 7}; it has a type to which the key converts without loss.
 */
public record WindowCall(AggregateCall call, Unit unit, Edge start, Edge end, boolean ignoreNulls) {
  /** What a frame's edges count in. */
  public enum Unit {
    ROWS,
    RANGE
  }

  /** One end of a frame: the end of the partition, the current row or its peers, or a value. */
  public record Edge(boolean unbounded, @Nullable Expr value) {
    public static final Edge UNBOUNDED = new Edge(true, null);
    public static final Edge CURRENT_ROW = new Edge(false, null);

    public static Edge at(Expr value) {
      return new Edge(false, value);
    }
  }
}
