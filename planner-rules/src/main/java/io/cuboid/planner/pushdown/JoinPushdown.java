package io.cuboid.planner.pushdown;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Offers a join on keys to the source that holds both of its sides. */
final class JoinPushdown {
  private JoinPushdown() {}

  static Plan apply(Plan.Join join) {
    Optional<ProjectedFetch> left = ProjectedFetch.of(join.left());
    Optional<ProjectedFetch> right = ProjectedFetch.of(join.right());
    if (join.keys().isEmpty()
        || left.isEmpty()
        || right.isEmpty()
        || left.get().source() != right.get().source()
        || (join.kind().padsLeft() && !isPlainColumns(left.get()))
        || (join.kind().padsRight() && !isPlainColumns(right.get()))) {
      return join;
    }
    return push(join, left.get(), right.get());
  }

  /** Anything else, such as a constant, would not become NULL in a padded row after the join. */
  private static boolean isPlainColumns(ProjectedFetch side) {
    return side.outputs().stream().allMatch(Expr.ColumnRef.class::isInstance);
  }

  private static Plan push(Plan.Join join, ProjectedFetch left, ProjectedFetch right) {
    int leftWidth = left.fetch().columns().size();
    List<Expr> outputs = new ArrayList<>(left.outputs());
    right.outputs().forEach(output -> outputs.add(output.renumber(at -> at + leftWidth)));
    List<Plan.Join.Key> keys =
        join.keys().stream()
            .map(
                key ->
                    new Plan.Join.Key(
                        left.inline(key.left()), right.inline(key.right()), key.nullsMatch()))
            .toList();
    Plan whole =
        new Plan.Join(
            join.kind(),
            left.accepted(),
            right.accepted(),
            keys,
            join.condition().substitute(outputs::get));
    PushdownResult answer = left.source().offer(whole);
    if (!(answer instanceof PushdownResult.Exact exact)) {
      Plan noted = left.withDeclined("the join", answer).plan();
      return new Plan.Join(
          join.kind(), noted, join.right(), join.keys(), join.condition(), join.leftFirst());
    }
    List<String> declined =
        Stream.of(left, right).flatMap(side -> side.fetch().declined().stream()).toList();
    List<String> names = join.columns().stream().map(Column::name).toList();
    return new ProjectedFetch(
            new Plan.Fetch(whole, exact.handle(), declined),
            outputs.subList(0, names.size()),
            names)
        .plan();
  }
}
