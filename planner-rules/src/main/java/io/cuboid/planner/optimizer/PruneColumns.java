package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.BitSet;
import java.util.List;

/** Drops the columns, expressions and aggregates that nothing reads. */
public final class PruneColumns implements Rule {

  /** A plan with only some of the columns that it had, in their order. */
  private record Pruned(Plan plan, BitSet kept) {
    Expr rebase(Expr expression) {
      return expression.renumber(column -> kept.get(0, column).cardinality());
    }

    /** A parent of the unpruned plan, with this one as its input. */
    Plan under(Plan node) {
      return Plans.mapExpressions(node, this::rebase).mapInputs(unpruned -> plan);
    }
  }

  @Override
  public Plan apply(Plan plan) {
    return prune(plan, range(0, Plans.width(plan))).plan();
  }

  /** The plan with at least the needed columns. */
  private static Pruned prune(Plan plan, BitSet needed) {
    if (plan instanceof Plan.Scan scan) {
      return new Pruned(
          new Plan.Scan(scan.table(), pick(scan.fields(), needed), scan.hints()), needed);
    }
    if (plan instanceof Plan.Rows rows) {
      return new Pruned(
          new Plan.Rows(
              pick(rows.columns(), needed),
              rows.rows().stream().map(row -> pick(row, needed)).toList()),
          needed);
    }
    if (plan instanceof Plan.Project project) {
      return new Pruned(
          pruneInput(
              new Plan.Project(
                  project.input(),
                  pick(project.expressions(), needed),
                  pick(project.names(), needed))),
          needed);
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      BitSet kept = union(needed, range(0, aggregate.keys().size()));
      // Without keys or aggregates, all that is left of it is its one row.
      return new Pruned(
          kept.isEmpty()
              ? new Plan.Rows(List.of(), List.of(List.of()))
              : pruneInput(narrow(aggregate, kept)),
          kept);
    }
    if (plan instanceof Plan.GroupingSets sets) {
      BitSet kept = union(needed, range(0, sets.finest().keys().size()));
      kept.set(sets.finest().names().size());
      return new Pruned(
          pruneInput(new Plan.GroupingSets(narrow(sets.finest(), kept), sets.sets())), kept);
    }
    if (plan instanceof Plan.Shared) {
      // All its mentions must stay equal.
      return new Pruned(plan.mapInputs(new PruneColumns()::apply), range(0, Plans.width(plan)));
    }
    if (plan instanceof Plan.UnionAll) {
      return new Pruned(plan.mapInputs(input -> exactly(input, needed).plan()), needed);
    }
    if (plan instanceof Plan.Join join) {
      return join(join, needed);
    }
    if (plan instanceof Plan.Window window) {
      return window(window, needed);
    }
    Plan input = ((Plan.Unary) plan).input();
    BitSet read = union(needed, Plans.read(Plans.expressions(plan)));
    Pruned below = plan instanceof Plan.Sort ? exactly(input, read) : prune(input, read);
    return new Pruned(below.under(plan), below.kept());
  }

  /** The plan with no other columns, for an operator that holds its input's rows. */
  private static Pruned exactly(Plan plan, BitSet needed) {
    Pruned pruned = prune(plan, needed);
    return new Pruned(
        Plans.project(pruned.plan(), Plans.map(pick(Plans.columns(plan), needed), pruned::rebase)),
        needed);
  }

  private static Plan pruneInput(Plan.Unary node) {
    return prune(node.input(), Plans.read(Plans.expressions(node))).under(node);
  }

  private static Plan.Aggregate narrow(Plan.Aggregate aggregate, BitSet kept) {
    BitSet calls = kept.get(aggregate.keys().size(), aggregate.names().size());
    return new Plan.Aggregate(
        aggregate.input(),
        aggregate.keys(),
        pick(aggregate.calls(), calls),
        pick(aggregate.names(), kept));
  }

  private static Pruned join(Plan.Join join, BitSet needed) {
    int leftWidth = Plans.width(join.left());
    BitSet read = union(needed, join.condition().references());
    Plan left = exactly(join.left(), read.get(0, leftWidth)).plan();
    Plan right =
        exactly(join.right(), read.get(leftWidth, Math.max(leftWidth, read.length()))).plan();
    Plan pruned =
        Plans.join(
            join.kind(), left, right, List.of(new Pruned(join, read).rebase(join.condition())));
    return new Pruned(pruned, read.get(0, Plans.width(join)));
  }

  private static Pruned window(Plan.Window window, BitSet needed) {
    int width = Plans.width(window.input());
    BitSet calls = needed.get(width, width + window.calls().size());
    if (calls.isEmpty()) {
      return prune(window.input(), needed);
    }
    Plan narrow =
        new Plan.Window(
            window.input(),
            window.partition(),
            window.order(),
            pick(window.calls(), calls),
            pick(window.names(), calls));
    BitSet kept = union(needed, Plans.read(Plans.expressions(narrow)));
    return new Pruned(exactly(window.input(), kept.get(0, width)).under(narrow), kept);
  }

  private static <T> List<T> pick(List<T> all, BitSet positions) {
    return positions.stream().filter(position -> position < all.size()).mapToObj(all::get).toList();
  }

  private static BitSet range(int from, int to) {
    BitSet range = new BitSet();
    range.set(from, to);
    return range;
  }

  private static BitSet union(BitSet a, BitSet b) {
    BitSet union = (BitSet) a.clone();
    union.or(b);
    return union;
  }
}
