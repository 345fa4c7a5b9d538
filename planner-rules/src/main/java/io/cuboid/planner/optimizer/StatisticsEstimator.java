package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Derives statistics from what the tables tell. One serves one query. */
final class StatisticsEstimator implements Statistics {
  /** A table that does not know its size is taken to be large, and so is streamed. */
  private static final double UNKNOWN_ROWS = 1_000_000;

  /** The rows that a SEMI or ANTI join keeps if nothing is known, and an ANTI join at least. */
  private static final double UNKNOWN_MATCHES = 0.3;

  private final boolean usesBounds;
  private final IdentityHashMap<Plan, Double> rows = new IdentityHashMap<>();
  private final IdentityHashMap<Table, Double> tableRows = new IdentityHashMap<>();
  private final IdentityHashMap<Table, Map<Integer, ColumnValues>> tableColumns =
      new IdentityHashMap<>();

  StatisticsEstimator() {
    this(true);
  }

  StatisticsEstimator(boolean usesBounds) {
    this.usesBounds = usesBounds;
  }

  @Override
  public double rows(Plan plan) {
    Double known = rows.get(plan);
    if (known == null) {
      known = Math.max(1, count(plan));
      rows.put(plan, known);
    }
    return known;
  }

  @Override
  public void setRows(Plan plan, double count) {
    rows.put(plan, count);
  }

  @Override
  public boolean isNeverNull(Plan plan, Expr value) {
    return value instanceof Expr.ColumnRef column
        ? !plan.columns().get(column.index()).nullable()
        : value instanceof Expr.Literal literal && literal.value() != null;
  }

  private double count(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return tableRows.computeIfAbsent(
          scan.table(),
          table -> table.estimatedRows().stream().asDoubleStream().findAny().orElse(UNKNOWN_ROWS));
    } else if (plan instanceof Plan.Rows written) {
      return written.rows().size();
    } else if (plan instanceof Plan.Filter filter) {
      return rows(filter.input()) * selectivity(filter.input(), filter.condition());
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return groups(aggregate.input(), aggregate.keys());
    } else if (plan instanceof Plan.GroupingSets sets) {
      List<Expr> keys = sets.finest().keys();
      return sets.sets().stream()
          .mapToDouble(set -> groups(sets.input(), set.stream().map(keys::get).toList()))
          .sum();
    } else if (plan instanceof Plan.Limit limit) {
      return Math.min((double) limit.count(), rows(limit.input()));
    } else if (plan instanceof Plan.Join join) {
      return joined(join.keys().isEmpty() ? (Plan.Join) new ExtractJoinKeys().rewrite(join) : join);
    }
    return plan.inputs().stream().mapToDouble(this::rows).sum();
  }

  private double selectivity(Plan input, Expr condition) {
    return new Selectivity(value -> values(input, value)).of(condition);
  }

  private double joined(Plan.Join join) {
    double left = rows(join.left());
    double right = rows(join.right());
    List<JoinKey> keys =
        join.keys().stream()
            .map(
                key ->
                    new JoinKey(
                        values(join.left(), key.left()),
                        left,
                        values(join.right(), key.right()),
                        right))
            .toList();
    double distinct =
        JoinKey.distinctValues(keys, keys.stream().mapToDouble(JoinKey::distinctValues).toArray());
    if (!join.kind().showsRight()) {
      if (keys.isEmpty() || !keys.stream().allMatch(JoinKey::isKnown)) {
        return left * UNKNOWN_MATCHES;
      }
      List<Expr> rightKeys = join.keys().stream().map(Plan.Join.Key::right).toList();
      double matched = Math.min(1, groups(join.right(), rightKeys) / distinct);
      return left
          * (join.kind() == Plan.Join.Kind.SEMI ? matched : Math.max(UNKNOWN_MATCHES, 1 - matched));
    }
    // The values of several columns are bounded by the rows, which are what is being estimated.
    Selectivity residual =
        new Selectivity(
            value ->
                value.references().cardinality() == 1
                    ? values(join, value)
                    : ColumnValues.unknown(left * right));
    double pairs = left * right / distinct * residual.of(join.condition());
    return Math.max(
        pairs, Math.max(join.kind().padsRight() ? left : 0, join.kind().padsLeft() ? right : 0));
  }

  @Override
  public double groups(Plan plan, List<Expr> keys) {
    return groups(plan, Plans.read(keys));
  }

  /** Counts the columns of each table together, so that a name adds no groups to its id. */
  private double groups(Plan plan, BitSet columns) {
    if (columns.isEmpty()) {
      return 1;
    }
    double groups = rows(plan);
    if (plan instanceof Plan.Scan scan) {
      groups =
          columns.stream().mapToDouble(at -> values(scan, at).count()).reduce(1, (a, b) -> a * b);
    } else if (plan instanceof Plan.Project project) {
      groups = groups(project.input(), pick(project.expressions(), columns));
    } else if (plan instanceof Plan.Aggregate aggregate
        && columns.length() <= aggregate.keys().size()) {
      groups = groups(aggregate.input(), pick(aggregate.keys(), columns));
    } else if (plan instanceof Plan.Filter filter) {
      List<Expr> onKeys =
          filter.condition().conjuncts().stream()
              .filter(condition -> condition.references().stream().allMatch(columns::get))
              .toList();
      groups = groups(filter.input(), columns) * selectivity(filter.input(), Expr.allOf(onKeys));
    } else if (plan instanceof Plan.Join join) {
      int width = Plans.width(join.left());
      groups =
          groups(join.left(), columns.get(0, width))
              * groups(join.right(), columns.get(width, Math.max(width, columns.length())));
    } else if (plan instanceof Plan.UnionAll) {
      groups = plan.inputs().stream().mapToDouble(input -> groups(input, columns)).sum();
    } else if (passesOn(plan, columns.length() - 1)) {
      groups = groups(plan.inputs().get(0), columns);
    }
    return Math.max(1, Math.min(groups, rows(plan)));
  }

  private static List<Expr> pick(List<Expr> all, BitSet positions) {
    return positions.stream().mapToObj(all::get).toList();
  }

  @Override
  public ColumnValues values(Plan plan, Expr value) {
    BitSet columns = value.references();
    if (columns.cardinality() != 1) {
      return ColumnValues.unknown(rows(plan));
    }
    ColumnValues values = values(plan, columns.nextSetBit(0));
    return Selectivity.isColumn(value) ? values : values.withoutBounds();
  }

  private ColumnValues values(Plan plan, int column) {
    if (plan instanceof Plan.Scan scan) {
      return stored(scan, scan.fields().get(column));
    } else if (plan instanceof Plan.Project project) {
      return values(project.input(), project.expressions().get(column));
    } else if (plan instanceof Plan.Join join) {
      int width = Plans.width(join.left());
      return column < width ? values(join.left(), column) : values(join.right(), column - width);
    } else if (plan instanceof Plan.UnionAll) {
      return plan.inputs().stream()
          .map(input -> values(input, column))
          .reduce(ColumnValues::union)
          .orElseThrow();
    } else if (passesOn(plan, column)) {
      return values(plan.inputs().get(0), column);
    }
    return Plans.aggregation(plan)
        .filter(aggregate -> column < aggregate.keys().size())
        .map(aggregate -> values(aggregate.input(), aggregate.keys().get(column)))
        .orElseGet(() -> ColumnValues.unknown(rows(plan)));
  }

  /** Whether a column is the one at the same position of the node's only input. */
  private static boolean passesOn(Plan plan, int column) {
    return plan instanceof Plan.Filter
        || plan instanceof Plan.Sort
        || plan instanceof Plan.Limit
        || (plan instanceof Plan.Window window && column < Plans.width(window.input()));
  }

  private ColumnValues stored(Plan.Scan scan, int field) {
    Table table = scan.table();
    Map<Integer, ColumnValues> columns = tableColumns.computeIfAbsent(table, t -> new HashMap<>());
    ColumnValues values = columns.get(field);
    if (values == null) {
      OptionalLong distinct = table.estimatedDistinctValues(field);
      values =
          distinct.isPresent()
              ? new ColumnValues(
                  (double) Math.max(1, distinct.getAsLong()),
                  true,
                  rows(scan),
                  usesBounds ? table.estimatedBounds(field).orElse(null) : null)
              : ColumnValues.unknown(rows(scan));
      columns.put(field, values);
    }
    return values;
  }
}
