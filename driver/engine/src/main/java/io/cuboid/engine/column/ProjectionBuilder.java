package io.cuboid.engine.column;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gathers the expressions that an operator needs into one projection, so that it can work on plain
 * columns.
 */
public final class ProjectionBuilder {
  private final List<Expr> expressions = new ArrayList<>();
  private final Map<Expr, Integer> positions = new HashMap<>();

  /** Starts with these, repeats included. */
  public ProjectionBuilder(List<Expr> first) {
    first.forEach(this::append);
  }

  /** Starts with all the columns of an input. */
  public static ProjectionBuilder extending(List<Type> input) {
    return new ProjectionBuilder(Expr.columnsOf(input));
  }

  /** The position of an expression, which is added unless it is there. */
  public int add(Expr expression) {
    Integer position = positions.get(expression);
    return position != null ? position : append(expression);
  }

  public int[] addAll(List<Expr> more) {
    return more.stream().mapToInt(this::add).toArray();
  }

  public List<Expr> expressions() {
    return List.copyOf(expressions);
  }

  public List<Type> types() {
    return expressions.stream().map(Expr::type).toList();
  }

  private int append(Expr expression) {
    positions.putIfAbsent(expression, expressions.size());
    expressions.add(expression);
    return expressions.size() - 1;
  }
}
