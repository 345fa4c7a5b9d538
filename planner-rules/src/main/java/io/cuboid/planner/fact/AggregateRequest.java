package io.cuboid.planner.fact;

import io.cuboid.spi.plan.AggregateCall;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Hints;
import java.util.List;
import java.util.stream.Stream;

/**
 * An aggregation of a fact's rows. Its answer has the keys, the calls and, if there are grouping
 * sets, the number of each row's.
 *
 * @param star the query's own joins and filters, around the fact's star; the keys and calls are its
 *     expressions
 */
public record AggregateRequest(
    Fact fact,
    StarJoin star,
    List<Expr> keys,
    List<List<Integer>> sets,
    List<AggregateCall> calls,
    Hints hints) {
  /** All that it computes from a row that has passed its star. */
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

  /** This without the joins that it does not need. */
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
