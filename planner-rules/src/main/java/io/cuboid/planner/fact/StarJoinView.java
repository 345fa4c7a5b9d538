package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A plan of projections, filters and joins, described as a star join around one of its inputs. Cube
 * expansion and rollup matching use it to look through whatever lies between an aggregation and a
 * scan.
 *
 * @param columns the plan's output columns, as expressions over the star join
 */
public record StarJoinView(Plan center, StarJoin star, List<Expr> columns) {
  /** Limits an inlined expression, which could otherwise double in size with each projection. */
  private static final int MAX_NODES = 100_000;

  /**
   * A view around each wanted scan that is reached without passing an aggregation, a limit or the
   * NULL-padded side of a join. Its center scans all of the table's columns.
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

  /** The view around the left input of the plan's topmost {@code joins} joins. */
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

  /** Rewrites an expression over the plan's output as one over the star join. */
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
    if (OptimizationFence.is(node)) {
      // The security barrier is put back when the star join becomes a plan again.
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
