package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.SharedPlans;
import io.cuboid.planner.parser.Limits;
import io.cuboid.spi.plan.Plan;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * Joining a subquery can put one plan in two places: the outer rows also supply the values for a
 * correlated subquery, and NOT IN also counts its query's NULLs. If such a plan is volatile, this
 * makes it a {@link Plan.Shared}, so that both places see the same rows.
 */
final class RepeatedReads {
  private final Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Plan> repeated = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Plan, Plan> rewritten = new IdentityHashMap<>();
  private int nextId;

  private RepeatedReads(int firstId) {
    nextId = firstId;
  }

  static Plan share(Plan plan) {
    return share(plan, -1);
  }

  /** Ids count down, since those of WITH queries count up. */
  private static Plan share(Plan plan, int firstId) {
    RepeatedReads reads = new RepeatedReads(firstId);
    reads.find(plan);
    return reads.rewrite(plan);
  }

  private void find(Plan node) {
    if (!seen.add(node)) {
      repeated.add(node);
    } else if (!(node instanceof Plan.Shared)) {
      node.inputs().forEach(this::find);
    }
  }

  private Plan rewrite(Plan node) {
    if (node instanceof Plan.Shared query) {
      // Each mention of a WITH query must come out the same, so it has a range of ids of its own.
      return query.mapInputs(input -> share(input, -1 - (query.id() + 1) * Limits.TABLES));
    }
    Plan result = rewritten.get(node);
    if (result == null) {
      result = node.mapInputs(this::rewrite);
      if (repeated.contains(node)
          && node.walk().anyMatch(SharedPlans::isVolatile)
          && !OuterReference.isIn(node)) {
        result = new Plan.Shared(nextId--, "subquery", result);
      }
      rewritten.put(node, result);
    }
    return result;
  }
}
