package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Logic;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Plan.Join.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The part of {@link PushDownFilters} that divides conditions between a join and its two sides. */
final class JoinFilterPushdown {

  private final PushDownFilters rule;
  private final Plan.Join join;
  private final int leftWidth;
  private final List<Expr> toLeft = new ArrayList<>();
  private final List<Expr> toRight = new ArrayList<>();

  JoinFilterPushdown(PushDownFilters rule, Plan.Join join) {
    this.rule = rule;
    this.join = join;
    this.leftWidth = Plans.width(join.left());
  }

  Plan apply(List<Expr> filters) {
    Kind kind = simplifiedKind(filters);
    boolean padsLeft = kind.padsLeft();
    boolean padsRight = kind.padsRight();
    boolean keepsUnmatchedLeft = padsRight || kind == Kind.ANTI;
    List<Expr> on = rule.simplifier().conjuncts(join.condition());
    List<Expr> inJoin = distribute(on, !keepsUnmatchedLeft, !padsLeft);
    List<Expr> above = distribute(filters, !padsLeft, !padsRight);
    if (kind == Kind.INNER) {
      inJoin.addAll(above);
      above.clear();
    }
    // What holds for a key on one side holds for its partner, wherever the two match.
    List<Expr> implied = new ArrayList<>();
    List<Expr> known = Plans.concat(toLeft, toRight);
    for (Expr condition : inJoin) {
      implied.addAll(acrossEquality(condition, known));
      implied.addAll(paddedKeysAreNotNull(condition));
    }
    distribute(implied, !keepsUnmatchedLeft, !padsLeft);
    Plan left = rule.push(join.left(), toLeft);
    Plan right =
        rule.push(
            join.right(), Plans.map(toRight, condition -> Plans.shift(condition, -leftWidth)));
    return Plans.filter(Plans.join(kind, left, right, inJoin), above);
  }

  /** Hands each side, if allowed, the conditions that read only it, and returns the others. */
  private List<Expr> distribute(List<Expr> conditions, boolean left, boolean right) {
    List<Expr> others = new ArrayList<>();
    for (Expr condition : conditions) {
      if (left && condition.isDeterministic() && isLeft(condition)) {
        toLeft.add(condition);
      } else if (right && condition.isDeterministic() && isRight(condition)) {
        toRight.add(condition);
      } else {
        others.add(condition);
        if (condition instanceof Expr.Or or) {
          toLeft.addAll(left ? Logic.implied(or.operands(), this::isLeft) : List.of());
          toRight.addAll(right ? Logic.implied(or.operands(), this::isRight) : List.of());
        }
      }
    }
    return others;
  }

  private boolean isLeft(Expr condition) {
    return condition.references().length() <= leftWidth;
  }

  private boolean isRight(Expr condition) {
    return condition.references().nextSetBit(0) >= leftWidth;
  }

  private static List<Expr> acrossEquality(Expr condition, List<Expr> known) {
    if (!(condition instanceof Expr.Compare equality
        && equality.comparison() == Comparison.EQUAL
        && equality.left() instanceof Expr.ColumnRef
        && equality.right() instanceof Expr.ColumnRef)) {
      return List.of();
    }
    List<Expr> implied = new ArrayList<>();
    for (Expr fact : known) {
      if (fact instanceof Expr.In
          || (fact instanceof Expr.Compare compare && compare.right() instanceof Expr.Literal)) {
        int side = equality.operands().indexOf(fact.operands().get(0));
        if (side >= 0) {
          implied.add(fact.substitute(column -> equality.operands().get(1 - side)));
        }
      }
    }
    return implied;
  }

  /** An equality matches no NULL, which may turn an outer join below into an inner one. */
  private List<Expr> paddedKeysAreNotNull(Expr condition) {
    if (!(condition instanceof Expr.Compare equality
        && equality.comparison() == Comparison.EQUAL)) {
      return List.of();
    }
    return equality.operands().stream()
        .filter(key -> key instanceof Expr.ColumnRef column && isPaddedBelow(join, column.index()))
        .<Expr>map(key -> new Expr.Not(new Expr.IsNull(key)))
        .toList();
  }

  /** Whether an outer join among a join's inputs pads one of its columns with NULLs. */
  private static boolean isPaddedBelow(Plan.Join join, int column) {
    int width = Plans.width(join.left());
    return column < width ? isPadded(join.left(), column) : isPadded(join.right(), column - width);
  }

  private static boolean isPadded(Plan plan, int column) {
    if (plan instanceof Plan.Project project) {
      return project.expressions().get(column) instanceof Expr.ColumnRef source
          && isPadded(project.input(), source.index());
    }
    return plan instanceof Plan.Join join
        && ((column < Plans.width(join.left()) ? join.kind().padsLeft() : join.kind().padsRight())
            || isPaddedBelow(join, column));
  }

  /** An outer join becomes inner on each side whose NULL-padded rows a filter would drop. */
  private Kind simplifiedKind(List<Expr> filters) {
    boolean needsLeft = filters.stream().anyMatch(filter -> rejectsNulls(filter, this::isLeft));
    boolean needsRight = filters.stream().anyMatch(filter -> rejectsNulls(filter, this::isRight));
    return switch (join.kind()) {
      case LEFT -> needsRight ? Kind.INNER : Kind.LEFT;
      case RIGHT -> needsLeft ? Kind.INNER : Kind.RIGHT;
      case FULL ->
          needsLeft ? (needsRight ? Kind.INNER : Kind.LEFT) : (needsRight ? Kind.RIGHT : Kind.FULL);
      case INNER, SEMI, ANTI -> join.kind();
    };
  }

  /** Whether a condition is never true where all columns of a side are NULL. */
  private static boolean rejectsNulls(Expr condition, Predicate<Expr> ofSide) {
    if (condition instanceof Expr.And and) {
      return and.operands().stream().anyMatch(operand -> rejectsNulls(operand, ofSide));
    }
    if (condition instanceof Expr.Or or) {
      return or.operands().stream().allMatch(operand -> rejectsNulls(operand, ofSide));
    }
    return isNull(
        condition instanceof Expr.Not not && not.operand() instanceof Expr.IsNull test
            ? test.operand()
            : condition,
        ofSide);
  }

  private static boolean isNull(Expr value, Predicate<Expr> ofSide) {
    if (value instanceof Expr.ColumnRef) {
      return ofSide.test(value);
    }
    boolean strict =
        value instanceof Expr.Cast
            || value instanceof Expr.Not
            || value instanceof Expr.In
            || (value instanceof Expr.Compare compare
                && compare.comparison() != Comparison.NOT_DISTINCT)
            || (value instanceof Expr.Call call && call.has(Property.STRICT));
    return strict && value.operands().stream().anyMatch(operand -> isNull(operand, ofSide));
  }
}
