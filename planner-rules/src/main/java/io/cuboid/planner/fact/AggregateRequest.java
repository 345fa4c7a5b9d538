package io.cuboid.planner.fact;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import java.util.List;
import java.util.stream.Stream;

/**
 * One GROUP BY over a fact. The plan that answers it has the keys, then the calls and, if there are
 * grouping sets, the index of each row's set.
 *
 * @param star the query's own joins and filters, whose center is the fact's whole star join; keys
 *     and calls are expressions over its columns
 */
public record AggregateRequest(
    Fact fact,
    StarJoin star,
    List<Expr> keys,
    List<List<Integer>> sets,
    List<AggregateCall> calls,
    Hints hints) {
  /** The expressions that decide whether a row counts, and in which group. */
  public Stream<Expr> keysAndConditions() {
    return Stream.concat(keys.stream(), star.conditions());
  }

  /** The keys and the expressions of the calls. */
  public List<Expr> values() {
    return Stream.concat(keys.stream(), calls.stream().flatMap(AggregateCall::expressions))
        .toList();
  }

  /** A plain aggregation of all of a fact's rows. */
  public static AggregateRequest of(
      Fact fact, List<Expr> keys, List<AggregateCall> calls, Hints hints) {
    return new AggregateRequest(
        fact, StarJoin.empty(fact.star().width()), keys, List.of(), calls, hints);
  }

  public AggregateRequest withStar(StarJoin other) {
    return new AggregateRequest(fact, other, keys, sets, calls, hints);
  }

  public AggregateRequest where(List<Expr> conditions) {
    return withStar(star.where(conditions));
  }

  /** This request with its unused LEFT joins disabled. */
  public AggregateRequest pruned() {
    return withStar(star.prunedFor(values()));
  }

  public AggregateRequest groupedBy(List<Expr> otherKeys, List<List<Integer>> otherSets) {
    return new AggregateRequest(fact, star, otherKeys, otherSets, calls, hints);
  }

  public AggregateRequest withCalls(List<AggregateCall> others) {
    return new AggregateRequest(fact, star, keys, sets, others, hints);
  }
}
