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
public record Request(
    Fact fact,
    Star star,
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
  public static Request of(Fact fact, List<Expr> keys, List<AggregateCall> calls, Hints hints) {
    return new Request(fact, Star.bare(fact.star().width()), keys, List.of(), calls, hints);
  }

  public Request within(Star other) {
    return new Request(fact, other, keys, sets, calls, hints);
  }

  public Request where(List<Expr> conditions) {
    return within(star.where(conditions));
  }

  /** This without the joins that it does not need. */
  public Request narrowed() {
    return within(star.narrowedTo(values()));
  }

  public Request groupedBy(List<Expr> otherKeys, List<List<Integer>> otherSets) {
    return new Request(fact, star, otherKeys, otherSets, calls, hints);
  }

  public Request calling(List<AggregateCall> others) {
    return new Request(fact, star, keys, sets, others, hints);
  }
}
