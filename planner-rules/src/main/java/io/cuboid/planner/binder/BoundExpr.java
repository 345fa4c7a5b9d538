package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.type.Type;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * An expression whose names are resolved and whose type is known.
 *
 * @param expression as the bound plan holds it, maybe with {@link Deferred} nodes
 * @param resolved the same with the arguments at hand, from which its type comes
 * @param depth its levels of calls, with aliases written out
 * @param size its terms, with aliases and shorthands such as BETWEEN written out
 */
record BoundExpr(Expr expression, Expr resolved, Set<Content> contents, int depth, long size) {
  /** What an expression may contain that some places forbid. */
  enum Content {
    COLUMN,
    OUTER_COLUMN,
    SUBQUERY,
    AGGREGATE,
    WINDOW
  }

  static BoundExpr of(Expr leaf, Content... contents) {
    return new BoundExpr(leaf, leaf, Set.of(contents), 0, 1);
  }

  /** An expression that is computed from operands, and contains all that they do. */
  static BoundExpr over(
      List<BoundExpr> operands,
      Expr expression,
      Expr resolved,
      SqlParserPos position,
      Content... own) {
    Set<Content> contents = EnumSet.noneOf(Content.class);
    Collections.addAll(contents, own);
    IdentityHashMap<Expr, Long> sizes = new IdentityHashMap<>(4);
    int depth = 0;
    for (BoundExpr operand : operands) {
      contents.addAll(operand.contents);
      depth = Math.max(depth, operand.depth + 1);
      if (operand.size > 1) {
        sizes.put(operand.expression, operand.size);
        sizes.put(operand.resolved, operand.size);
      }
    }
    if (expression instanceof Expr.Literal) {
      return new BoundExpr(expression, resolved, contents, 0, 1);
    }
    long size = Math.max(size(expression, sizes), size(resolved, sizes));
    if (depth > Limits.NESTING) {
      throw Limits.tooDeep(position);
    }
    if (size > Limits.TERMS) {
      throw Limits.tooManyTerms(position);
    }
    return new BoundExpr(expression, resolved, contents, depth, size);
  }

  /** A call may mention an operand several times, as BETWEEN does. */
  private static long size(Expr expression, IdentityHashMap<Expr, Long> ofOperands) {
    Long known = ofOperands.get(expression);
    if (known != null) {
      return known;
    }
    long size = 1;
    for (Expr operand : expression.operands()) {
      size += size(operand, ofOperands);
    }
    return size;
  }

  static List<Expr> expressions(List<BoundExpr> values) {
    return values.stream().map(BoundExpr::expression).toList();
  }

  static List<Expr> resolved(List<BoundExpr> values) {
    return values.stream().map(BoundExpr::resolved).toList();
  }

  Type type() {
    return resolved.type();
  }

  boolean has(Content content) {
    return contents.contains(content);
  }

  /** Whether it reads no row. */
  boolean isConstant() {
    return contents.isEmpty();
  }

  /** Whether it may differ between executions, as the type of a subquery with a parameter does. */
  boolean isDeferred() {
    return expression != resolved || has(Content.SUBQUERY);
  }

  /** Whether it calls a function such as {@code random()}. */
  boolean isVolatile() {
    return Plans.nodes(resolved).stream()
        .anyMatch(
            node ->
                node instanceof Expr.Call call
                    && call.has(FunctionMetadata.Property.NONDETERMINISTIC));
  }

  /** Whether an expression has this one's value in each row. Two calls of random() do not. */
  boolean isSameAs(Expr other) {
    return expression == other || (expression.equals(other) && !isVolatile());
  }

  /** The position of the first value that is the same as an expression, or -1. */
  static int indexOf(Expr expression, List<BoundExpr> values) {
    for (int index = 0; index < values.size(); index++) {
      if (values.get(index).isSameAs(expression)) {
        return index;
      }
    }
    return -1;
  }

  /** This value as an item of a SELECT list or a key of GROUP BY. */
  BoundExpr asColumn() {
    if (!isConstant() || expression instanceof Deferred.ConstantColumn) {
      return this;
    }
    Expr column = new Deferred.ConstantColumn(expression);
    return new BoundExpr(
        column,
        isDeferred() ? new Deferred.ConstantColumn(resolved) : column,
        contents,
        depth,
        size);
  }

  /** This value, unless it holds a window function, which the place forbids. */
  BoundExpr withoutWindows(String place, SqlParserPos position) {
    if (has(Content.WINDOW)) {
      throw Positions.error(
          SqlState.BAD_GROUPING, position, "A window function cannot stand in " + place);
    }
    return this;
  }

  /** This value, unless it needs more than one row, which the place forbids. */
  BoundExpr ofOneRow(String place, SqlParserPos position) {
    if (has(Content.AGGREGATE)) {
      throw Positions.error(
          SqlState.BAD_GROUPING, position, "An aggregate cannot stand in " + place);
    }
    return withoutWindows(place, position);
  }
}
