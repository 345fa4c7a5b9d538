package io.cuboid.planner.olap;

import static io.cuboid.planner.olap.RequestLocation.UNKNOWN;

import io.cuboid.planner.olap.JsonValue.Text;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Spreads dimensions into columns. The facts are grouped by them like by any other dimension, so
 * that sources and rollups can do that work, and an outer SELECT moves each cell to its column.
 */
record Pivot(OlapRequest request, List<SqlFragment> keys) {
  /** The most pivoted columns in a result, not counting totals. */
  static final int MAX_COLUMNS = 1000;

  private static final String CELLS = "cells";

  /**
   * The query for the column headings: the distinct combinations of the keys in {@code rows}. It
   * fetches one more than fit, to detect too many.
   */
  OlapSelect headings(OlapSelect rows) {
    List<SqlFragment> columns = expose(rows, "p", keys);
    OlapSelect distinct = rows.around(CELLS);
    distinct.items.addAll(columns);
    distinct.groupBy.addAll(columns);
    distinct.limit = Optional.of(SqlFragment.number(maxHeadings() + 1L));
    OlapSelect sorted = distinct.around(CELLS);
    sorted.items.addAll(columns);
    sorted.orderBy.addAll(columns);
    return sorted;
  }

  /** The grid with one column for each heading and value; with totals, then one for each value. */
  ResultGrid spread(ResultGrid grid, List<List<Expr.Literal>> headings) {
    if (headings.size() > maxHeadings()) {
      throw keys.get(0)
          .location()
          .error(
              SqlState.LIMIT_EXCEEDED,
              "the pivot would have more than %s columns; slice its dimensions, or group by them"
                  .formatted(MAX_COLUMNS));
    }
    OlapSelect cells = grid.select();
    cells.groupBy.addAll(
        request.totals() ? List.of(SqlFragment.groupingSetsWithTotal(keys)) : keys);
    List<GridColumn> groups = exposeOutputs(cells, "g", grid.groups());
    List<SqlFragment> pivots = expose(cells, "p", keys);
    List<GridColumn> values = exposeOutputs(cells, "v", grid.values());
    Optional<GridColumn> level =
        exposeOutputs(cells, "level", grid.level().stream().toList()).stream().findFirst();
    SqlFragment across = SqlFragment.call("grouping", UNKNOWN, keys.get(0));
    List<SqlFragment> isTotal =
        expose(cells, "total", request.totals() ? List.of(across) : List.of());

    Set<String> taken = new HashSet<>(grid.outputs().stream().map(GridColumn::key).toList());
    List<GridColumn> columns = columns(headings, pivots, isTotal, values, taken);
    for (SqlFragment flag : isTotal) {
      for (int value = 0; value < values.size(); value++) {
        SqlFragment total = cell(values, value, flag.infix("=", SqlFragment.number(1)));
        columns.add(values.get(value).withValue(total));
      }
    }
    OlapSelect rows = cells.around(CELLS);
    groups.forEach(group -> rows.groupBy.add(group.value()));
    level.ifPresent(each -> rows.groupBy.add(each.value()));
    return new ResultGrid(rows, groups, columns, level);
  }

  private List<GridColumn> columns(
      List<List<Expr.Literal>> headings,
      List<SqlFragment> pivots,
      List<SqlFragment> isTotal,
      List<GridColumn> values,
      Set<String> taken) {
    List<GridColumn> columns = new ArrayList<>();
    for (List<Expr.Literal> heading : headings) {
      List<SqlFragment> tests = new ArrayList<>();
      StringBuilder prefix = new StringBuilder();
      for (int key = 0; key < pivots.size(); key++) {
        Expr.Literal literal = heading.get(key);
        Object value = literal.value();
        tests.add(
            value == null
                ? pivots.get(key).isNull()
                : pivots.get(key).infix("=", SqlFragment.constant(UNKNOWN, value, literal.type())));
        prefix.append(value == null ? "NULL" : Values.toText(value, literal.type())).append('_');
      }
      isTotal.forEach(flag -> tests.add(flag.infix("=", SqlFragment.number(0))));
      for (int value = 0; value < values.size(); value++) {
        String name = unused(prefix + values.get(value).name().value(), taken);
        columns.add(
            new GridColumn(new Text(UNKNOWN, name), cell(values, value, SqlFragment.allOf(tests))));
      }
    }
    return columns;
  }

  private SqlFragment cell(List<GridColumn> values, int value, SqlFragment condition) {
    SqlFragment cell =
        SqlFragment.call("any_value", UNKNOWN, values.get(value).value()).filter(condition);
    return OlapAggregates.counts(request.aggregates().get(value))
        ? SqlFragment.call("coalesce", UNKNOWN, cell, SqlFragment.number(0))
        : cell;
  }

  private int maxHeadings() {
    return MAX_COLUMNS / request.aggregates().size();
  }

  /** Makes a column name unique. Values may differ by case alone, but names may not. */
  private static String unused(String name, Set<String> taken) {
    String unique = name;
    for (int repeat = 1; !taken.add(Names.key(unique)); repeat++) {
      unique = name + "_" + repeat;
    }
    return unique;
  }

  /**
   * Adds values to an inner SELECT under generated aliases, and returns references to them for the
   * outer one.
   */
  private static List<SqlFragment> expose(OlapSelect inner, String stem, List<SqlFragment> values) {
    List<SqlFragment> outside = new ArrayList<>();
    for (SqlFragment value : values) {
      String name = stem + (outside.size() + 1);
      inner.items.add(value.as(name));
      outside.add(SqlFragment.name(UNKNOWN, CELLS, name));
    }
    return outside;
  }

  private static List<GridColumn> exposeOutputs(
      OlapSelect inner, String stem, List<GridColumn> outputs) {
    List<SqlFragment> outside =
        expose(inner, stem, outputs.stream().map(GridColumn::value).toList());
    return IntStream.range(0, outputs.size())
        .mapToObj(at -> outputs.get(at).withValue(outside.get(at)))
        .toList();
  }
}
