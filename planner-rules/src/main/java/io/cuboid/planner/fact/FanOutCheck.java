package io.cuboid.planner.fact;

import static java.util.stream.Collectors.joining;

import io.cuboid.planner.algebra.Fallibility;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.planner.explain.ExprPrinter;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;

/**
 * Refuses a join that would fan out, which means to repeat a fact's rows and so inflate its sums.
 * The data is checked at each query. A joined table's keys are nearly always unique, and then the
 * fact itself is not read.
 */
public record FanOutCheck(PlanningQueries queries) {

  /** Joins a star to a fact's rows, or to a rollup's, after checking that it does not fan out. */
  public StarJoin.Joined join(String fact, Plan center, StarJoin star) {
    StarJoin.Joined joined = star.joinTo(center);
    List<Plan> notKnownUnique =
        joined.joins().stream()
            .filter(join -> join.kind().showsRight() && !hasUniqueKeys(join))
            .map(Plan.Join::right)
            .toList();
    if (!notKnownUnique.isEmpty()) {
      refuseFanOut(fact, center, star, notKnownUnique);
    }
    return joined;
  }

  private boolean hasUniqueKeys(Plan.Join join) {
    int leftWidth = Plans.width(join.left());
    Predicate<Expr> isRight = value -> value.references().nextSetBit(0) >= leftWidth;
    List<Expr> keys = new ArrayList<>();
    List<Expr> filters = new ArrayList<>();
    for (Expr condition : join.condition().conjuncts()) {
      if (isRight.test(condition)) {
        filters.add(Plans.shift(condition, -leftWidth));
      } else if (condition instanceof Expr.Compare compare
          && List.of(Comparison.EQUAL, Comparison.NOT_DISTINCT).contains(compare.comparison())
          && compare.operands().stream()
              .anyMatch(side -> side.references().length() <= leftWidth)) {
        for (Expr side : compare.operands().stream().filter(isRight).toList()) {
          Expr key = Plans.shift(side, -leftWidth);
          keys.add(key);
          if (compare.comparison() == Comparison.EQUAL) {
            filters.add(new Expr.Not(new Expr.IsNull(key)));
          }
        }
      }
    }
    return isGroupedBy(join.right(), keys)
        || firstRepeated(Plans.filter(join.right(), filters), keys).isEmpty();
  }

  private static boolean isGroupedBy(Plan plan, List<Expr> keys) {
    if (plan instanceof Plan.Aggregate aggregate) {
      return keys.containsAll(Plans.columns(plan).subList(0, aggregate.keys().size()));
    }
    if (plan instanceof Plan.Project project) {
      return isGroupedBy(
          project.input(), Plans.map(keys, key -> key.substitute(project.expressions()::get)));
    }
    return (plan instanceof Plan.Filter || plan instanceof Plan.Sort || plan instanceof Plan.Limit)
        && isGroupedBy(plan.inputs().get(0), keys);
  }

  /** Joins each distinct key of the center to the tables, and fails if one comes out twice. */
  private void refuseFanOut(String fact, Plan center, StarJoin star, List<Plan> notKnownUnique) {
    int width = star.centerWidth();
    boolean unguarded = RowPolicyBarrier.policies(star.filters()).isEmpty();
    Predicate<Expr> ofCenter =
        filter ->
            filter.references().length() <= width && (unguarded || Fallibility.cannotFail(filter));
    StarJoin rest = star.withFilters(star.filters().stream().filter(ofCenter.negate()).toList());
    BitSet read = Plans.read(rest.conditions().toList()).get(0, width);
    List<Expr> keys = read.stream().mapToObj(Plans.columns(center)::get).toList();
    Plan filtered = Plans.filter(center, star.filters().stream().filter(ofCenter).toList());
    Plan distinct = Plans.aggregate(filtered, keys, List.of());
    IntUnaryOperator position =
        column -> column < width ? read.get(0, column).cardinality() : column - width + keys.size();
    Plan joined =
        rest.rewritten(keys.size(), value -> value.renumber(position)).joinTo(distinct).plan();
    Optional<List<Expr.Literal>> repeated = firstRepeated(joined, Plans.columns(distinct));
    if (repeated.isPresent()) {
      StringJoiner where = new StringJoiner(" and ").setEmptyValue("each");
      for (int key = 0; key < keys.size(); key++) {
        String value = ExprPrinter.of(repeated.get().get(key), List.of());
        where.add(ExprPrinter.of(keys.get(key), center.columns()) + " = " + value);
      }
      throw SqlState.MISUSED_MEASURE.error(
          "The join to %s would repeat rows of the fact '%s': %s matches %s rows. Join on a unique key, or to a subquery that groups by the key"
              .formatted(
                  notKnownUnique.stream().map(FanOutCheck::name).collect(joining(" or ")),
                  fact,
                  queries.conceals() ? "a key" : where,
                  queries.conceals() ? "several" : repeated.get().get(keys.size()).value()));
    }
  }

  private static String name(Plan table) {
    return table.walk().anyMatch(Plan.Scan.class::isInstance)
        ? table.firstScan().table().qualifiedName()
        : "a list of values";
  }

  /** The values of some key that occurs more than once, followed by its count. */
  private Optional<List<Expr.Literal>> firstRepeated(Plan rows, List<Expr> keys) {
    return firstRepeated(Plans.aggregate(rows, keys, List.of(AggregateCall.COUNT_ROWS)));
  }

  /** Some row of an aggregation whose last column, a count, is more than 1. */
  Optional<List<Expr.Literal>> firstRepeated(Plan counts) {
    Expr count = new Expr.ColumnRef(Plans.width(counts) - 1, Type.BIGINT);
    Plan repeated =
        new Plan.Filter(counts, new Expr.Compare(Comparison.GREATER, count, Literals.bigint(1)));
    return queries.rows(new Plan.Limit(repeated, 0, 1)).stream().findFirst();
  }
}
