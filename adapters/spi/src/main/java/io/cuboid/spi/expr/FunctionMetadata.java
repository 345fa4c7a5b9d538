package io.cuboid.spi.expr;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A function of the engine's table as a plan knows it. Rules ask for its properties instead of
 * matching its name.
 *
 * @param name its first name in the table: {@code +}, {@code year}
 */
public record FunctionMetadata(String name, Set<Property> properties) {
  /**
   * The planner writes calls of these itself, or knows what they mean, so the engine declares them
   * from here.
   */
  public static final FunctionMetadata COUNT = of("count", Property.ADDITIVE, Property.COUNTS);

  public static final FunctionMetadata ROW_NUMBER = of("row_number", Property.ORDER_SENSITIVE);
  public static final FunctionMetadata RANK = of("rank");
  public static final FunctionMetadata DENSE_RANK = of("dense_rank");
  public static final FunctionMetadata BITMAP = of("$bitmap", Property.SELF_MERGING);

  /** The first two warn, and a function must declare them. The others only allow rewrites. */
  public enum Property {
    /** Equal arguments may give different results. */
    NONDETERMINISTIC,
    /** An aggregate or a window function whose result may depend on the order of rows that tie. */
    ORDER_SENSITIVE,
    /** No argument makes it fail, so it may be computed for rows that the query would leave out. */
    NEVER_FAILS,
    /** It gives NULL if any argument is NULL. */
    STRICT,
    /** An aggregate whose result is the same however often a row comes. */
    IGNORES_DUPLICATES,
    /** An aggregate whose results for the parts of a group add up to that of the group. */
    ADDITIVE,
    /** An aggregate that gives a group's result when applied to its results for the parts. */
    SELF_MERGING,
    /** An aggregate that counts rows, so that a group without any stands for 0. */
    COUNTS,
    /** An aggregate that gives NULL for no rows, as an outer join does for no match. */
    NULL_WHEN_EMPTY
  }

  public FunctionMetadata {
    properties = Set.copyOf(properties);
  }

  public static FunctionMetadata of(String name, Property... properties) {
    return new FunctionMetadata(name, Set.of(properties));
  }

  public boolean has(Property property) {
    return properties.contains(property);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FunctionMetadata that
        && name.equals(that.name)
        && properties.equals(that.properties);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
