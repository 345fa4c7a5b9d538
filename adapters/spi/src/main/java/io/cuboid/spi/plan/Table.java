package io.cuboid.spi.plan;

import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A table as one query sees it. Estimates steer the join order and never an answer. */
public interface Table {
  /** The name with its schema, for plans and messages: {@code shop.orders}. */
  String qualifiedName();

  List<Column> columns();

  /** A sentence on why a column is text, where its user may well expect numbers or dates. */
  default Optional<String> whyText(int field) {
    return Optional.empty();
  }

  /** Whether a column is text only because it has no value to show its type. */
  default boolean isUntyped(int field) {
    return false;
  }

  /** Why comparing a text column would mislead, as where it is mostly dates or amounts. */
  default Optional<MistypedColumn> mistypedColumn(int field) {
    return Optional.empty();
  }

  default OptionalLong estimatedRows() {
    return OptionalLong.empty();
  }

  default OptionalLong estimatedDistinctValues(int field) {
    return OptionalLong.empty();
  }

  /** About the least and the greatest value of a column of numbers, dates or times. */
  default Optional<Bounds> estimatedBounds(int field) {
    return Optional.empty();
  }

  /** Two values, as {@link io.cuboid.spi.type.Values} describes them. */
  record Bounds(Object least, Object most) {}
}
