package io.cuboid.wide.tree;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a wide table's rows with the batch join of its sources. */
public final class RowDiff {
  public static final int MAX_LISTED = 100_000;

  /**
   * A row that is {@code missing}, {@code extra} or {@code different}, with the values that differ.
   */
  public record Difference(
      String kind, String key, @Nullable String stored, @Nullable String source) {}

  private final JoinTree tree;
  private final int keyWidth;
  private final List<Type> types;
  private final List<Difference> found = new ArrayList<>();

  private RowDiff(JoinTree tree, List<Type> types) {
    this.tree = tree;
    this.types = types;
    keyWidth = tree.key().size();
  }

  /**
   * {@code kept} has the key and then the selected columns. At most {@link #MAX_LISTED} are found.
   */
  public static List<Difference> between(JoinTree tree, Plan kept, PlanRunner runner) {
    List<Expr> wanted = Stream.concat(tree.key().stream(), tree.outputs().stream()).toList();
    List<Type> types = wanted.stream().map(Expr::type).toList();
    List<Expr> had = Expr.columnsOf(kept.types());
    Plan both =
        new Plan.UnionAll(
            List.of(
                weighted(tree.batchJoin(), wanted, 1),
                weighted(
                    kept,
                    IntStream.range(0, types.size())
                        .mapToObj(at -> had.get(at).as(types.get(at)))
                        .toList(),
                    -1)));
    List<Expr> columns = Expr.columnsOf(types);
    AggregateCall sum =
        runner
            .functions()
            .bindAggregate("sum", List.of(new Expr.ColumnRef(types.size(), Type.INTEGER)));
    Plan balance =
        new Plan.Aggregate(
            both, columns, List.of(sum), Collections.nCopies(types.size() + 1, "value"));
    Expr weight = new Expr.ColumnRef(types.size(), sum.type()).as(Type.BIGINT);
    Plan unequal =
        new Plan.Filter(
            project(balance, columns, weight),
            new Expr.Compare(
                Comparison.NOT_EQUAL,
                new Expr.ColumnRef(types.size(), Type.BIGINT),
                new Expr.Literal(0L, Type.BIGINT)));
    RowDiff differences = new RowDiff(tree, types);
    List<SortKey> byKey =
        columns.subList(0, differences.keyWidth).stream()
            .map(key -> new SortKey(key, false, false))
            .toList();
    differences.pair(runner.firstRows(new Plan.Sort(unequal, byKey), 2 * MAX_LISTED));
    return differences.found.stream().limit(MAX_LISTED).toList();
  }

  private static Plan weighted(Plan rows, List<Expr> values, long weight) {
    return project(rows, values, new Expr.Literal(weight, Type.INTEGER));
  }

  private static Plan project(Plan rows, List<Expr> values, Expr last) {
    return new Plan.Project(
        rows,
        Stream.concat(values.stream(), Stream.of(last)).toList(),
        Collections.nCopies(values.size() + 1, "value"));
  }

  /** Two neighbours of one key are one row that differs. */
  private void pair(List<@Nullable Object[]> rows) {
    List<Integer> all = IntStream.range(keyWidth, types.size()).boxed().toList();
    int at = 0;
    while (at < rows.size() && found.size() < MAX_LISTED) {
      @Nullable Object[] row = rows.get(at++);
      String key = text(row, IntStream.range(0, keyWidth).boxed().toList());
      if (at < rows.size() && sameKey(row, rows.get(at))) {
        @Nullable Object[] other = rows.get(at++);
        List<Integer> changed =
            all.stream().filter(column -> !Objects.deepEquals(row[column], other[column])).toList();
        found.add(
            new Difference(
                "different",
                key,
                text(weight(row) < 0 ? row : other, changed),
                text(weight(row) < 0 ? other : row, changed)));
      } else {
        Difference one =
            weight(row) > 0
                ? new Difference("missing", key, null, text(row, all))
                : new Difference("extra", key, text(row, all), null);
        found.addAll(Collections.nCopies((int) Math.min(Math.abs(weight(row)), MAX_LISTED), one));
      }
    }
  }

  private boolean sameKey(@Nullable Object[] row, @Nullable Object[] other) {
    return weight(row) * weight(other) == -1
        && IntStream.range(0, keyWidth)
            .allMatch(at -> row[at] != null && Objects.deepEquals(row[at], other[at]));
  }

  private long weight(@Nullable Object[] row) {
    return (Long) Objects.requireNonNull(row[types.size()]);
  }

  private String text(@Nullable Object[] row, List<Integer> columns) {
    return columns.stream()
        .map(
            at -> {
              Object value = row[at];
              String name =
                  at < keyWidth
                      ? tree.nodes().get(0).keyNames().get(at)
                      : tree.names().get(at - keyWidth);
              return name + " = " + (value == null ? "NULL" : Values.toText(value, types.get(at)));
            })
        .collect(Collectors.joining(", "));
  }
}
