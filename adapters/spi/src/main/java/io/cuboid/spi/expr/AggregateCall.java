package io.cuboid.spi.expr;

import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A call of an aggregate function of the engine's table.
 *
 * @param arguments none for {@code COUNT(*)}
 * @param filter which rows it sees; {@link Expr.Literal#TRUE} for all
 * @param order the order it sees them in, where that matters, as for {@code string_agg}
 */
public record AggregateCall(
    FunctionMetadata metadata,
    List<Expr> arguments,
    boolean distinct,
    Expr filter,
    List<SortKey> order,
    Type type) {
  public static final AggregateCall COUNT_ROWS =
      new AggregateCall(FunctionMetadata.COUNT, List.of(), Type.BIGINT);

  public AggregateCall {
    arguments = List.copyOf(arguments);
    order = List.copyOf(order);
  }

  /** A call over all rows, in any order. */
  public AggregateCall(FunctionMetadata metadata, List<Expr> arguments, Type type) {
    this(metadata, arguments, false, Expr.Literal.TRUE, List.of(), type);
  }

  public String function() {
    return metadata.name();
  }

  public boolean has(Property property) {
    return metadata.has(property);
  }

  /** Its arguments, its filter and its order's values. */
  public Stream<Expr> expressions() {
    return Stream.of(arguments.stream(), Stream.of(filter), order.stream().map(SortKey::value))
        .flatMap(part -> part);
  }

  /** This call with each of its {@link #expressions()} replaced. */
  public AggregateCall map(UnaryOperator<Expr> change) {
    return new AggregateCall(
        metadata,
        arguments.stream().map(change).toList(),
        distinct,
        change.apply(filter),
        order.stream().map(key -> key.map(change)).toList(),
        type);
  }

  /** The conditions that make up its filter. */
  public List<Expr> conditions() {
    return isFiltered() ? filter.conjuncts() : List.of();
  }

  /** This call, seeing only the rows that also pass some conditions. */
  public AggregateCall where(List<Expr> more) {
    Expr all = Expr.allOf(Stream.concat(conditions().stream(), more.stream()).toList());
    return new AggregateCall(metadata, arguments, distinct, all, order, type);
  }

  /** Whether a row that comes twice leaves its value as it is. */
  public boolean ignoresRepeats() {
    return distinct || has(Property.IGNORES_DUPLICATES);
  }

  public boolean isFiltered() {
    return !filter.equals(Expr.Literal.TRUE);
  }
}
