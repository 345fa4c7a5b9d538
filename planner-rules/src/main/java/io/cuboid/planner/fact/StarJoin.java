package io.cuboid.planner.fact;

import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.RowPolicyBarrier;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The joins and filters around a central table. Its expressions read the center's columns, and then
 * those of each link's table in turn.
 */
public record StarJoin(int centerWidth, List<Link> links, List<Expr> filters) {
  /** One joined table. The join is INNER, LEFT, SEMI or ANTI, with the center on its left. */
  public record Link(Plan.Join.Kind kind, Plan table, List<Expr> conditions) {
    /** A placeholder for this link, which is not joined but keeps the columns' numbering. */
    public Link disabled() {
      return new Link(Plan.Join.Kind.LEFT, table, List.of());
    }

    /** This link with the columns that it adds, but without dropping any of the center's rows. */
    public Link keepingAllRows() {
      return kind.showsRight() ? new Link(Plan.Join.Kind.LEFT, table, conditions) : disabled();
    }

    public Link withTable(Plan other) {
      return new Link(kind, other, conditions);
    }

    Link withConditions(List<Expr> others) {
      return new Link(kind, table, others);
    }
  }

  /**
   * A star join as a plan.
   *
   * @param remap rewrites an expression over the star join as one over {@code plan}
   */
  public record Joined(Plan plan, UnaryOperator<Expr> remap, List<Plan.Join> joins) {}

  public static StarJoin empty(int centerWidth) {
    return new StarJoin(centerWidth, List.of(), List.of());
  }

  public int width() {
    return start(links.size());
  }

  /** The index of a link's first column. */
  public int start(int link) {
    return centerWidth
        + links.stream().limit(link).mapToInt(each -> Plans.width(each.table())).sum();
  }

  /** The link that a column comes from, or -1 for the center. */
  public int linkOf(int column) {
    int link = -1;
    for (int end = centerWidth; column >= end; end += Plans.width(links.get(link).table())) {
      link++;
    }
    return link;
  }

  /** The columns before a link's own that its conditions read. */
  public BitSet joinedOn(int link) {
    return Plans.read(links.get(link).conditions()).get(0, start(link));
  }

  public StarJoin mapLinks(UnaryOperator<Link> change) {
    return new StarJoin(centerWidth, links.stream().map(change).toList(), filters);
  }

  public StarJoin withFilters(List<Expr> others) {
    return new StarJoin(centerWidth, links, others);
  }

  /** The conditions of its links, and its filters. */
  public Stream<Expr> conditions() {
    return Stream.concat(
        links.stream().flatMap(link -> link.conditions().stream()), filters.stream());
  }

  /** This star join with another center, and its conditions rewritten to suit. */
  public StarJoin rewritten(int newCenterWidth, UnaryOperator<Expr> rewrite) {
    return new StarJoin(
        newCenterWidth,
        links.stream()
            .map(link -> link.withConditions(Plans.map(link.conditions(), rewrite)))
            .toList(),
        Plans.map(filters, rewrite));
  }

  /** This star join followed by another, whose center is all of this one's columns. */
  public StarJoin then(StarJoin outer) {
    return new StarJoin(
        centerWidth, Plans.concat(links, outer.links), Plans.concat(filters, outer.filters));
  }

  /**
   * Adds conditions. One whose last column is of an inner join's table goes into that join's ON.
   */
  public StarJoin where(List<Expr> conditions) {
    List<Link> newLinks = new ArrayList<>(links);
    List<Expr> newFilters = new ArrayList<>(filters);
    for (Expr condition : conditions) {
      int last = linkOf(condition.references().length() - 1);
      if (last >= 0 && links.get(last).kind() == Plan.Join.Kind.INNER) {
        Link link = newLinks.get(last);
        newLinks.set(
            last, link.withConditions(Plans.concat(link.conditions(), List.of(condition))));
      } else if (!condition.equals(Expr.Literal.TRUE)) {
        newFilters.add(condition);
      }
    }
    return new StarJoin(centerWidth, newLinks, newFilters);
  }

  /** Disables each LEFT join whose columns neither {@code values} nor a condition reads. */
  public StarJoin prunedFor(List<Expr> values) {
    BitSet read = Plans.read(Plans.concat(values, filters));
    List<Link> pruned = new ArrayList<>(links);
    for (int link = links.size() - 1; link >= 0; link--) {
      if (links.get(link).kind() == Plan.Join.Kind.LEFT
          && read.get(start(link), start(link + 1)).isEmpty()) {
        pruned.set(link, links.get(link).disabled());
      }
      read.or(Plans.read(pruned.get(link).conditions()));
    }
    return new StarJoin(centerWidth, pruned, filters);
  }

  /** Builds the plan, without the disabled links. */
  public Joined joinTo(Plan center) {
    int[] positions = IntStream.range(0, width()).toArray();
    UnaryOperator<Expr> remap = value -> value.renumber(column -> positions[column]);
    List<Plan.Join> joins = new ArrayList<>();
    boolean fenced = filters.contains(OptimizationFence.MARK);
    Plan plan = fenced ? OptimizationFence.around(center) : center;
    for (int index = 0; index < links.size(); index++) {
      Link link = links.get(index);
      if (link.kind() != Plan.Join.Kind.LEFT || !link.conditions().isEmpty()) {
        int first = start(index);
        int width = Plans.width(plan);
        IntStream.range(first, start(index + 1))
            .forEach(column -> positions[column] = width + column - first);
        plan = Plans.join(link.kind(), plan, link.table(), Plans.map(shielded(index), remap));
        joins.add((Plan.Join) plan);
        plan = fenced && link.kind() != Plan.Join.Kind.LEFT ? OptimizationFence.around(plan) : plan;
      }
    }
    List<Expr> tests =
        filters.stream().filter(each -> !each.equals(OptimizationFence.MARK)).toList();
    return new Joined(Plans.filter(plan, Plans.map(tests, remap)), remap, joins);
  }

  /**
   * A link's conditions, guarded by the row policies. Joins run before the filter that holds the
   * policies, and an error on a hidden row would reveal it.
   */
  private List<Expr> shielded(int link) {
    int first = start(link);
    List<Expr> policies =
        RowPolicyBarrier.policies(filters).stream()
            .filter(policy -> policy.references().length() <= first)
            .toList();
    UnaryOperator<Expr> shield =
        value ->
            value.references().nextSetBit(0) >= first
                ? value
                : RowPolicyBarrier.guard(value, policies);
    // Each side is guarded separately, so that an equality stays the key of a hash join.
    return Plans.map(
        links.get(link).conditions(),
        each -> each instanceof Expr.Compare ? each.mapOperands(shield) : shield.apply(each));
  }
}
