package io.cuboid.planner.olap;

import io.cuboid.planner.olap.JsonValue.Text;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A grouped SELECT and the columns of its result, before ORDER BY and LIMIT are added.
 *
 * @param level with totals, the {@code grouping__id} column, which has a 1 bit for each key that a
 *     row totals over
 */
record ResultGrid(
    OlapSelect select,
    List<GridColumn> groups,
    List<GridColumn> values,
    Optional<GridColumn> level) {
  private static final String LEVEL = "grouping__id";

  /** One column of the result to sort by, counted from 0. */
  private record Key(int column, boolean descending) {}

  /**
   * Adds the GROUP BY. With totals, the row keys ({@code down}) and the column keys ({@code
   * across}) each get their own ROLLUP.
   */
  static ResultGrid of(
      OlapSelect rows,
      List<GridColumn> down,
      List<GridColumn> across,
      List<GridColumn> values,
      boolean totals) {
    List<GridColumn> groups = Stream.concat(down.stream(), across.stream()).toList();
    List<SqlFragment> keys = groups.stream().map(GridColumn::value).toList();
    for (GridColumn each : across) {
      if (down.stream()
          .anyMatch(
              group -> SqlFragment.distinct(List.of(group.value(), each.value())).size() == 1)) {
        throw each.name()
            .location()
            .error(SqlState.BAD_GROUPING, "'" + each.name().value() + "' is already a group");
      }
    }
    if (!totals || keys.isEmpty()) {
      rows.groupBy.addAll(SqlFragment.distinct(keys));
      return new ResultGrid(rows, groups, values, Optional.empty());
    }
    for (List<GridColumn> direction : List.of(down, across)) {
      if (!direction.isEmpty()) {
        rows.groupBy.add(
            SqlFragment.call(
                "rollup",
                RequestLocation.UNKNOWN,
                SqlFragment.distinct(direction.stream().map(GridColumn::value).toList())));
      }
    }
    SqlFragment level = SqlFragment.call("grouping", RequestLocation.UNKNOWN, keys);
    return new ResultGrid(
        rows,
        groups,
        values,
        Optional.of(new GridColumn(new Text(RequestLocation.UNKNOWN, LEVEL), level)));
  }

  List<GridColumn> outputs() {
    return Stream.of(groups.stream(), values.stream(), level.stream()).flatMap(s -> s).toList();
  }

  void requireDistinctNames() {
    Set<String> seen = new HashSet<>();
    for (GridColumn output : outputs()) {
      if (!seen.add(output.key())) {
        Text name = output.name();
        throw name.location()
            .error(
                SqlState.AMBIGUOUS_NAME,
                "two results are named '" + name.value() + "'; give one another alias");
      }
    }
  }

  /** Completes the SELECT. The groups break ties, so that a limit always keeps the same rows. */
  OlapSelect sorted(List<OlapRequest.Order> order, Optional<Long> limit) {
    List<GridColumn> outputs = outputs();
    outputs.forEach(output -> select.items.add(output.value().as(output.name().value())));
    List<Key> keys = new ArrayList<>();
    order.forEach(each -> add(keys, new Key(column(each.result()), each.descending())));
    IntStream.range(0, groups.size()).forEach(group -> add(keys, new Key(group, false)));
    if (level.isEmpty()) {
      select.limit = limit.map(SqlFragment::number);
    } else {
      SqlFragment rank =
          SqlFragment.rowNumber(level.get().value(), sortKeys(keys, at -> outputs.get(at).value()));
      limit.ifPresent(count -> select.qualify.add(rank.infix("<=", SqlFragment.number(count))));
      // NULL sorts last either way, so in the groups' order each total follows its own rows.
      boolean nested = IntStream.range(0, groups.size()).allMatch(at -> keys.get(at).column == at);
      if (keys.stream().noneMatch(key -> key.column == outputs.size() - 1)) {
        keys.add(nested ? groups.size() : 0, new Key(outputs.size() - 1, false));
      }
    }
    select.orderBy.addAll(sortKeys(keys, at -> SqlFragment.number(at + 1L)));
    return select;
  }

  private static void add(List<Key> keys, Key key) {
    if (keys.stream().noneMatch(earlier -> earlier.column == key.column)) {
      keys.add(key);
    }
  }

  private static List<SqlFragment> sortKeys(List<Key> keys, IntFunction<SqlFragment> column) {
    return keys.stream().map(key -> column.apply(key.column).sorted(key.descending)).toList();
  }

  private int column(Text name) {
    int column = outputs().stream().map(GridColumn::key).toList().indexOf(Names.key(name.value()));
    if (column < 0) {
      List<String> names = outputs().stream().map(output -> output.name().value()).toList();
      throw name.location()
          .error(
              SqlState.UNKNOWN_COLUMN,
              "there is no result '%s' to order by%s"
                  .formatted(name.value(), Names.suggestion(name.value(), names)));
    }
    return column;
  }
}
