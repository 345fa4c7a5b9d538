package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * Compares computing a query once with computing it for each read. Work is counted in values that
 * stream from one operator to the next.
 *
 * <p>Selectivities are too uncertain to bet on. Sharing loses the filters that only some reads
 * have, which costs most if they keep few rows; and it stores its result, which costs most if they
 * keep many. So sharing must pay under both assumptions.
 */
final class SharingCost {
  private static final double FEW_ROWS_PASS = 0.03;
  private static final double ALL_ROWS_PASS = 1;

  /** The work for a value that is hashed or sorted, stored for later reads, and read back. */
  private static final double HOLD = 30;

  private static final double STORE = 8;
  private static final double READ_BACK = 2;

  /** How much more work sharing may seem to be, since it also gives all reads the same rounding. */
  private static final double TOLERANCE = 1.5;

  /** About a millisecond's work. */
  private static final double NEGLIGIBLE_WORK = 200_000;

  /** The most rows to fetch from a server that could otherwise have reduced them further. */
  private static final double MAX_REMOTE_ROWS = 10_000;

  private final Statistics statistics;
  private final double selectivity;
  private final IdentityHashMap<Plan, Estimate> estimates = new IdentityHashMap<>();

  private record Estimate(double rows, double work) {}

  private SharingCost(Statistics statistics, double selectivity) {
    this.statistics = statistics;
    this.selectivity = selectivity;
  }

  /**
   * Takes the optimized query that would serve all the reads, and the rules that optimize a plan.
   */
  static boolean pays(
      SharedTable table, Plan shared, List<SharedRead> reads, Rule rules, Statistics statistics) {
    SharingCost most = new SharingCost(statistics, ALL_ROWS_PASS);
    if (table.isRemote()
        && (most.of(shared).rows() > MAX_REMOTE_ROWS
            || reads.stream().anyMatch(read -> read.demand().joined()))) {
      return false;
    }
    if (most.workIfShared(shared, reads) <= NEGLIGIBLE_WORK) {
      return true;
    }
    List<Plan> inlined = reads.stream().map(read -> rules.apply(read.inlined())).toList();
    return most.favours(shared, inlined, reads)
        && new SharingCost(statistics, FEW_ROWS_PASS).favours(shared, inlined, reads);
  }

  private boolean favours(Plan shared, List<Plan> inlined, List<SharedRead> reads) {
    double workIfInlined = 0;
    for (int at = 0; at < reads.size(); at++) {
      workIfInlined += of(inlined.get(at)).work() * fractionComputed(reads.get(at).demand());
    }
    return workIfShared(shared, reads) <= TOLERANCE * workIfInlined;
  }

  private double workIfShared(Plan shared, List<SharedRead> reads) {
    Estimate once = of(shared);
    return once.work() + once.rows() * width(shared) * (STORE + READ_BACK * reads.size());
  }

  /** How little of an inlined query a LIMIT or a join's keys might leave to be computed. */
  private double fractionComputed(SharedRead.Demand demand) {
    double fraction = demand.mayStopEarly() ? 0 : 1;
    for (SharedRead.JoinFilter filter : demand.joinFilters()) {
      fraction *= Math.min(1, of(filter.keys()).rows() / filter.distinctValues());
    }
    return fraction;
  }

  private Estimate of(Plan plan) {
    Estimate estimate = estimates.get(plan);
    if (estimate == null) {
      estimate = estimate(plan);
      estimates.put(plan, estimate);
    }
    return estimate;
  }

  private Estimate estimate(Plan plan) {
    if (plan instanceof Plan.Leaf) {
      return new Estimate(statistics.rows(plan), statistics.rows(plan) * width(plan));
    } else if (plan instanceof Plan.Join join) {
      return join(join);
    }
    double rows = plan.inputs().stream().mapToDouble(input -> of(input).rows()).sum();
    double work = plan.inputs().stream().mapToDouble(input -> of(input).work()).sum();
    if (plan instanceof Plan.Filter filter) {
      double kept = selectivity(filter.condition());
      // A scanner skips most of the rows that fail.
      return new Estimate(rows * kept, filter.input() instanceof Plan.Scan ? work * kept : work);
    } else if (plan instanceof Plan.Project
        || plan instanceof Plan.UnionAll
        || plan instanceof Plan.Limit) {
      return new Estimate(rows, work);
    }
    Plan.Aggregate aggregate = Plans.aggregation(plan).orElse(null);
    if (aggregate != null) {
      double groups =
          aggregate.keys().stream()
              .mapToDouble(key -> statistics.values(aggregate.input(), key).count())
              .reduce(1, (a, b) -> a * b);
      rows = Math.min(rows, groups);
    }
    return new Estimate(rows, work + HOLD * rows * width(plan));
  }

  private Estimate join(Plan.Join join) {
    Estimate left = of(join.left());
    Estimate right = of(join.right());
    double keys = 1;
    for (Plan.Join.Key key : join.keys()) {
      keys = Math.max(keys, statistics.values(join.left(), key.left()).count());
      keys = Math.max(keys, statistics.values(join.right(), key.right()).count());
    }
    double rows = join.kind().showsRight() ? left.rows() * right.rows() / keys : left.rows();
    rows =
        Math.max(
            rows,
            Math.max(
                join.kind().padsRight() ? left.rows() : 0,
                join.kind().padsLeft() ? right.rows() : 0));
    double leftRead = SharedRead.filtersLeft(join) ? Math.min(1, right.rows() / keys) : 1;
    double build = right.work() + HOLD * right.rows() * width(join.right());
    return new Estimate(rows, left.work() * leftRead + build + rows * width(join));
  }

  private double selectivity(Expr condition) {
    DoubleStream operands = condition.operands().stream().mapToDouble(this::selectivity);
    if (condition instanceof Expr.And) {
      return operands.reduce(1, (a, b) -> a * b);
    } else if (condition instanceof Expr.Or) {
      return Math.min(1, operands.sum());
    }
    return Math.min(1, selectivity * (condition instanceof Expr.In in ? in.values().size() : 1));
  }

  private static int width(Plan plan) {
    return Math.max(1, Plans.width(plan));
  }
}
