package io.cuboid.planner.parser;

import io.cuboid.spi.function.SessionFunction;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * The syntax that PostgreSQL's clients use on its catalog. The parser turns each piece into a call
 * of a {@link SessionFunction}, so it works only over PostgreSQL's protocol. An array is text.
 */
public enum PostgresForm {
  /** Of a regular expression, which it gives back. In DuckDB the operator means something else. */
  REGULAR_EXPRESSION("The operator ~"),
  /** Of two integers. */
  BITWISE_AND("A bit operator"),
  /** Of the elements. */
  ARRAY_OF("An array"),
  /** Of an array, which it gives back, and a NULL of the elements' type. */
  TYPED_ARRAY("An array"),
  /** Of a value, which it spells as it stands in an array. */
  AS_ELEMENT("An array"),
  /** Of two arrays. */
  JOIN_ARRAYS("An array"),
  /** Of an array and a value: whether any element equals it. */
  ARRAY_HAS("ANY or ALL of an array"),
  /** Of an array and a position. */
  ARRAY_ELEMENT("A subscript"),
  /** Of arrays: the length of the longest, which is an error if it is past {@link #POSITIONS}. */
  UNNESTED_ROWS("UNNEST"),
  /** Of a type's name, such as {@code regclass}, and an object's name or number. */
  OBJECT_ID("A cast to a catalog's type"),
  /** Of such a type's name and an object's number. */
  OBJECT_NAME("A cast to a catalog's type");

  /** The table function without arguments whose one column counts from 1. */
  public static final String POSITIONS = "unnest";

  private final String feature;

  PostgresForm(String feature) {
    this.feature = feature;
  }

  public static Optional<PostgresForm> ofFunction(String name) {
    return Arrays.stream(values()).filter(form -> form.function().equals(name)).findFirst();
  }

  /** A space keeps it apart from the functions that users can call. */
  public String function() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  public String refusal() {
    return feature + " is not supported, except in queries over the PostgreSQL protocol";
  }
}
