package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Inlines {@link Plan.Shared} nodes.
 *
 * <p>A node is <em>volatile</em> if two runs over the same input may give different rows, as with
 * {@code random()} or a LIMIT. A shared query may be computed once for each mention, so long as its
 * volatile nodes stay shared.
 */
public final class SharedPlans {
  private final Predicate<Table> rewrittenFromAbove;
  private final Map<Plan, Plan> normalized = new HashMap<>();

  private SharedPlans(Predicate<Table> rewrittenFromAbove) {
    this.rewrittenFromAbove = rewrittenFromAbove;
  }

  public static boolean occurIn(Plan plan) {
    for (Plan input : plan.inputs()) {
      if (occurIn(input)) {
        return true;
      }
    }
    return plan instanceof Plan.Shared;
  }

  /** The plan with each mention computed on its own, even if that gives it other rows. */
  public static Plan inlineAll(Plan plan) {
    return plan instanceof Plan.Shared shared
        ? inlineAll(shared.input())
        : plan.mapInputs(SharedPlans::inlineAll);
  }

  /** The plan with all inlined that has the same rows each time. */
  public static Plan inlineRepeatable(Plan plan) {
    return keepVolatile(normalize(plan, table -> false));
  }

  private static Plan keepVolatile(Plan plan) {
    return plan instanceof Plan.Shared shared && !isVolatile(shared.input())
        ? keepVolatile(shared.input())
        : plan.mapInputs(SharedPlans::keepVolatile);
  }

  /**
   * Gives the volatile nodes of shared queries a {@link Plan.Shared} of their own, so that every
   * other one may be inlined. Then inlines those that only scan, filter and project.
   *
   * @param rewrittenFromAbove tables that an aggregation must be able to see, such as cubes. A
   *     query that gives their rows without aggregating them is inlined too.
   */
  public static Plan normalize(Plan plan, Predicate<Table> rewrittenFromAbove) {
    return occurIn(plan) ? new SharedPlans(rewrittenFromAbove).normalize(plan) : plan;
  }

  /** Whether a node itself is volatile, whatever its inputs are. */
  public static boolean isVolatile(Plan node) {
    if (node instanceof Plan.Limit limit) {
      return limit.offset() > 0 || limit.count() != Plan.Limit.ALL;
    }
    Stream<AggregateCall> calls =
        node instanceof Plan.Window window
            ? window.calls().stream().map(WindowCall::call)
            : Plans.aggregation(node).stream().flatMap(aggregate -> aggregate.calls().stream());
    return !Plans.hasDeterministicExpressions(node)
        || calls.anyMatch(call -> call.has(Property.ORDER_SENSITIVE))
        || (node instanceof Plan.Window window
            && window.calls().stream().anyMatch(SharedPlans::frameSplitsTies));
  }

  private static boolean frameSplitsTies(WindowCall call) {
    return call.unit() == WindowCall.Unit.ROWS
        && !(call.start().unbounded() && call.end().unbounded());
  }

  private Plan normalize(Plan plan) {
    if (!(plan instanceof Plan.Shared shared)) {
      return plan.mapInputs(this::normalize);
    }
    boolean isVolatile = isVolatile(shared.input());
    // A hint on one mention must not give that mention rows of its own.
    Plan key =
        isVolatile
            ? shared.mapScans(scan -> new Plan.Scan(scan.table(), scan.fields(), Hints.NONE))
            : shared;
    Plan result = normalized.get(key);
    if (result == null) {
      Plan input =
          normalize(
              isVolatile
                  ? shared.input()
                  : shareVolatile(shared.input(), shared, new ArrayList<>()));
      boolean inlines = !isVolatile && (isPlain(input) || givesRowsToRewrite(input));
      result = inlines ? input : new Plan.Shared(shared.id(), shared.name(), input);
      normalized.put(key, result);
    }
    return result;
  }

  /** Shares the topmost volatile nodes. Two equal ones of one query are told apart by a number. */
  private static Plan shareVolatile(Plan node, Plan.Shared query, List<Plan> found) {
    if (node instanceof Plan.Shared) {
      return node;
    }
    if (!isVolatile(node)) {
      return node.mapInputs(input -> shareVolatile(input, query, found));
    }
    found.add(node);
    String suffix = found.size() == 1 ? "" : " (" + found.size() + ")";
    return new Plan.Shared(query.id(), query.name() + suffix, node);
  }

  private static boolean isPlain(Plan plan) {
    boolean streams =
        plan instanceof Plan.Leaf
            || plan instanceof Plan.Filter
            || plan instanceof Plan.Project
            || plan instanceof Plan.UnionAll;
    return plan instanceof Plan.Shared
        || (streams && plan.inputs().stream().allMatch(SharedPlans::isPlain));
  }

  private boolean givesRowsToRewrite(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return rewrittenFromAbove.test(scan.table());
    }
    return !(plan instanceof Plan.Shared)
        && Plans.aggregation(plan).isEmpty()
        && plan.inputs().stream().anyMatch(this::givesRowsToRewrite);
  }
}
