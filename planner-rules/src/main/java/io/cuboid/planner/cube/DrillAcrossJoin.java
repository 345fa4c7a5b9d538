package io.cuboid.planner.cube;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Drills across: joins aggregations of several facts on their grouping keys, one at a time, with
 * NULL matching NULL.
 */
public final class DrillAcrossJoin {
  private final FunctionRegistry functions;
  private final boolean hidesGroups;
  private @Nullable Plan plan;
  private List<Expr> groups = List.of();
  private @Nullable Expr shown;

  /**
   * For each part added since the last {@link #show}, a column that is TRUE where it has the group.
   */
  private final List<Expr> present = new ArrayList<>();

  /** Set {@code hidesGroups} if {@link #show} will be given any kind of join other than FULL. */
  public DrillAcrossJoin(FunctionRegistry functions, boolean hidesGroups) {
    this.functions = functions;
    this.hidesGroups = hidesGroups;
  }

  /**
   * Joins another aggregation. If there are no keys, the first one must have exactly one row.
   *
   * @param keys the part's grouping columns
   * @return the index of the part's first column in {@link #rows()}
   */
  public int add(Plan part, List<Expr> keys) {
    Plan before = plan;
    int start = before == null ? 0 : Plans.width(before);
    Plan marked =
        hidesGroups
            ? Plans.project(part, Plans.concat(Plans.columns(part), List.of(Expr.Literal.TRUE)))
            : part;
    present.add(new Expr.ColumnRef(start + Plans.width(part), Type.BOOLEAN));
    List<Expr> own = Plans.map(keys, key -> Plans.shift(key, start));
    if (before == null) {
      plan = marked;
      groups = own;
      return start;
    }
    plan =
        Plans.join(
            keys.isEmpty() ? Plan.Join.Kind.LEFT : Plan.Join.Kind.FULL,
            before,
            marked,
            Plans.notDistinct(groups, own));
    List<Expr> earlier = groups;
    groups =
        IntStream.range(0, own.size())
            .mapToObj(
                key -> functions.bindScalar("coalesce", List.of(earlier.get(key), own.get(key))))
            .toList();
    return start;
  }

  /**
   * Sets how the parts added since the last call are joined to the earlier ones. The plan's join is
   * always FULL and {@code kind} becomes a filter on the groups, so it changes no value.
   */
  void show(Plan.Join.Kind kind) {
    Expr any = present.size() == 1 ? present.get(0) : new Expr.Or(present);
    present.clear();
    Expr before = shown;
    shown =
        before == null
            ? any
            : switch (kind) {
              case INNER -> new Expr.And(List.of(before, any));
              case FULL -> new Expr.Or(List.of(before, any));
              default -> before;
            };
  }

  /** The keys of the groups, over {@link #rows()}. */
  public List<Expr> groups() {
    return groups;
  }

  public Plan rows() {
    return Plans.filter(
        Objects.requireNonNull(plan),
        hidesGroups ? List.of(Objects.requireNonNull(shown)) : List.of());
  }
}
