package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.Fence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A plan that only selects from, filters and joins to one of its parts, seen as a star around that
 * part.
 *
 * @param columns the plan's, as expressions of the star
 */
public record StarJoinView(Plan center, StarJoin star, List<Expr> columns) {
  /** Writing one projection into the next could otherwise double an expression at each. */
  private static final int MAX_NODES = 100_000;

  /**
   * A lens for each wanted scan whose rows come through. Its center has all the table's columns.
   */
  public static List<StarJoinView> onScans(Plan plan, Predicate<Plan.Scan> wanted) {
    if (plan instanceof Plan.Scan scan && wanted.test(scan)) {
      StarJoinView whole = on(new Plan.Scan(scan.table(), scan.hints()));
      return List.of(whole.showing(scan.fields().stream().map(whole.columns::get).toList()));
    }
    if (plan instanceof Plan.Join join) {
      Stream<StarJoinView> left =
          join.kind().padsLeft()
              ? Stream.empty()
              : onScans(join.left(), wanted).stream()
                  .flatMap(view -> view.joined(join, true).stream());
      Stream<StarJoinView> right =
          join.kind().padsRight() || !join.kind().showsRight()
              ? Stream.empty()
              : onScans(join.right(), wanted).stream()
                  .flatMap(view -> view.joined(join, false).stream());
      return Stream.concat(left, right).toList();
    }
    return selects(plan) || plan instanceof Plan.Sort
        ? onScans(plan.inputs().get(0), wanted).stream()
            .flatMap(view -> view.through(plan).stream())
            .toList()
        : List.of();
  }

  /** The lens on what stands to the left of a plan's last so many joins. */
  public static Optional<StarJoinView> leftOf(int joins, Plan plan) {
    if (selects(plan)) {
      Optional<StarJoinView> through =
          leftOf(joins, plan.inputs().get(0)).flatMap(view -> view.through(plan));
      return joins > 0 ? through : through.or(() -> Optional.of(on(plan)));
    }
    if (joins == 0) {
      return Optional.of(on(plan));
    }
    return plan instanceof Plan.Join join && !join.kind().padsLeft()
        ? leftOf(joins - 1, join.left()).flatMap(view -> view.joined(join, true))
        : Optional.empty();
  }

  /** An expression over the plan's columns as one of the star. */
  public Expr rewrite(Expr value) {
    return value.substitute(columns::get);
  }

  private static StarJoinView on(Plan center) {
    return new StarJoinView(center, StarJoin.empty(Plans.width(center)), Plans.columns(center));
  }

  private static boolean selects(Plan plan) {
    return plan instanceof Plan.Project || plan instanceof Plan.Filter;
  }

  private static boolean isPlain(Expr value) {
    return value.walk().limit(MAX_NODES).count() < MAX_NODES && value.isDeterministic();
  }

  private StarJoinView showing(List<Expr> others) {
    return new StarJoinView(center, star, others);
  }

  private Optional<StarJoinView> through(Plan node) {
    if (Fence.is(node)) {
      // Whoever reads the star's rows fences them again.
      return Optional.of(this);
    }
    List<Expr> values = Plans.map(Plans.expressions(node), this::rewrite);
    if (!values.stream().allMatch(StarJoinView::isPlain)) {
      return Optional.empty();
    }
    if (node instanceof Plan.Filter) {
      return Optional.of(new StarJoinView(center, star.where(values.get(0).conjuncts()), columns));
    }
    return Optional.of(node instanceof Plan.Project ? showing(values) : this);
  }

  private Optional<StarJoinView> joined(Plan.Join join, boolean onLeft) {
    Plan table = onLeft ? join.right() : join.left();
    List<Expr> added = Plans.references(table.types(), star.width());
    List<Expr> both = onLeft ? Plans.concat(columns, added) : Plans.concat(added, columns);
    Expr condition = join.condition().substitute(both::get);
    Plan.Join.Kind kind = join.kind() == Plan.Join.Kind.RIGHT ? Plan.Join.Kind.LEFT : join.kind();
    StarJoin link =
        new StarJoin(
            star.width(),
            List.of(new StarJoin.Link(kind, table, condition.conjuncts())),
            List.of());
    return isPlain(condition)
        ? Optional.of(new StarJoinView(center, star.then(link), kind.showsRight() ? both : columns))
        : Optional.empty();
  }
}
