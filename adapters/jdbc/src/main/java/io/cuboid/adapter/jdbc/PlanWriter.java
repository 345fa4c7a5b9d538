package io.cuboid.adapter.jdbc;

import static java.util.stream.Collectors.joining;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Writes a plan as SQL, from its scans upwards. A node that cannot be one more clause of the SELECT
 * below it reads that SELECT as a derived table.
 */
final class PlanWriter {
  private final Dialect dialect;
  private int derivedTables;

  PlanWriter(Dialect dialect) {
    this.dialect = dialect;
  }

  SelectBuilder write(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      JdbcTable table = (JdbcTable) scan.table();
      return new SelectBuilder(table.from(), scan.fields().stream().map(table::column).toList());
    } else if (plan instanceof Plan.Filter filter) {
      SelectBuilder query = open(write(filter.input()));
      filter.condition().conjuncts().stream()
          .map(expressions(query)::filter)
          .forEach(query.conditions::add);
      return query;
    } else if (plan instanceof Plan.Project project) {
      return project(project);
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (plan instanceof Plan.GroupingSets sets) {
      return groupingSets(sets);
    } else if (plan instanceof Plan.Join join) {
      return new JoinWriter(dialect, join).write(side(join.left()), side(join.right()));
    } else if (plan instanceof Plan.Sort sort) {
      return sort(sort);
    } else if (plan instanceof Plan.Limit limit) {
      require(DialectFeature.LIMITS, "a limit");
      SelectBuilder input = write(limit.input());
      SelectBuilder query = input.limit.isEmpty() ? input : derived(input);
      query.limit = dialect.limit(limit.offset(), limit.count());
      return query;
    } else if (plan instanceof Plan.UnionAll union) {
      return union(union);
    }
    throw new UnsupportedPushdown(
        (plan instanceof Plan.Window ? "window functions" : "rows without a table")
            + " are not written for the server");
  }

  private SelectBuilder project(Plan.Project project) {
    SelectBuilder input = write(project.input());
    // GROUP BY names its keys by their positions.
    SelectBuilder query = input.grouping == null ? input : derived(input);
    ExpressionWriter writer = expressions(query);
    List<Column> results = project.columns();
    query.columns =
        IntStream.range(0, results.size())
            .mapToObj(at -> writer.column(project.expressions().get(at), results.get(at)))
            .toList();
    return query;
  }

  private SelectBuilder aggregate(Plan.Aggregate aggregate) {
    SelectBuilder query = open(write(aggregate.input()));
    ExpressionWriter writer = expressions(query);
    List<Column> results = aggregate.columns();
    List<RemoteColumn> columns = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    for (Expr key : aggregate.keys()) {
      if (!(key instanceof Expr.ColumnRef)) {
        require(DialectFeature.EXPRESSIONS, "grouping by an expression");
      }
      String sql = writer.grouped(key);
      columns.add(RemoteColumn.computed(results.get(columns.size()), sql, writer.maxBytes(key)));
      keys.add(dialect.has(DialectFeature.EXPRESSIONS) ? Integer.toString(columns.size()) : sql);
    }
    for (AggregateCall call : aggregate.calls()) {
      columns.add(new AggregateWriter(dialect, writer).write(call, results.get(columns.size())));
    }
    query.columns = columns;
    query.order = List.of();
    query.grouping =
        keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys) + dialect.unordered();
    return query;
  }

  /** Servers group only by columns here, so the keys are computed in a derived table first. */
  private SelectBuilder groupingSets(Plan.GroupingSets sets) {
    require(DialectFeature.ENGINE, "grouping sets");
    Plan.Aggregate finest = sets.finest();
    List<Set<Integer>> members = sets.sets().stream().map(Set::copyOf).toList();
    if (Set.copyOf(members).size() < members.size()) {
      throw new UnsupportedPushdown("a grouping set occurs twice");
    }
    SelectBuilder rows = open(write(finest.input()));
    ExpressionWriter inner = expressions(rows);
    int width = rows.columns.size();
    List<Column> results = sets.columns();
    List<RemoteColumn> widened = new ArrayList<>(rows.columns);
    for (Expr key : finest.keys()) {
      widened.add(
          RemoteColumn.computed(results.get(widened.size() - width), inner.grouped(key), 0));
    }
    rows.columns = widened;
    rows.order = List.of();
    SelectBuilder query = derived(rows);
    List<RemoteColumn> columns = new ArrayList<>(query.columns.subList(width, widened.size()));
    List<String> keys = columns.stream().map(RemoteColumn::reference).toList();
    List<Integer> used = sets.sets().stream().flatMap(List::stream).distinct().toList();
    if (used.size() < keys.size() || keys.isEmpty()) {
      throw new UnsupportedPushdown("a key is in no grouping set, or there are no keys");
    }
    for (AggregateCall call : finest.calls()) {
      columns.add(
          new AggregateWriter(dialect, expressions(query))
              .write(call, results.get(columns.size())));
    }
    columns.add(RemoteColumn.computed(results.get(columns.size()), setPosition(keys, members), 0));
    query.columns = columns;
    query.grouping =
        sets.sets().stream()
            .map(set -> set.stream().map(keys::get).collect(joining(", ", "(", ")")))
            .collect(joining(", ", " GROUP BY GROUPING SETS (", ")"));
    return members.contains(Set.of()) && !dialect.has(DialectFeature.TOTALS_NO_ROWS)
        ? withTotalOfNoRows(query, sets)
        : query;
  }

  /** Adds the row of the empty set, where the server leaves it out for want of input. */
  private SelectBuilder withTotalOfNoRows(SelectBuilder grouped, Plan.GroupingSets sets) {
    SelectBuilder groups = derived(grouped);
    SelectBuilder query =
        new SelectBuilder(
            "(SELECT 1 AS one) always LEFT JOIN " + groups.from + " ON TRUE", List.of());
    List<RemoteColumn> columns = new ArrayList<>(groups.columns);
    int keys = sets.finest().keys().size();
    for (int at = keys; at < columns.size(); at++) {
      RemoteColumn column = columns.get(at);
      boolean last = at == columns.size() - 1;
      if (last || sets.finest().calls().get(at - keys).function().equals("count")) {
        int otherwise = last ? sets.sets().indexOf(List.<Integer>of()) : 0;
        columns.set(at, column.at("COALESCE(" + column.reference() + ", " + otherwise + ")"));
      }
    }
    query.columns = columns;
    return query;
  }

  private static String setPosition(List<String> keys, List<Set<Integer>> sets) {
    if (keys.size() >= Integer.SIZE) {
      throw new UnsupportedPushdown("the grouping sets have more than 31 keys");
    }
    StringBuilder sql = new StringBuilder("CASE ");
    sql.append(
        IntStream.range(0, keys.size())
            .mapToObj(key -> "GROUPING(" + keys.get(key) + ") * " + (1 << key))
            .collect(joining(" + ")));
    for (int position = 0; position < sets.size(); position++) {
      int present = sets.get(position).stream().mapToInt(key -> 1 << key).sum();
      sql.append(" WHEN ").append((1L << keys.size()) - 1 - present);
      sql.append(" THEN ").append(position);
    }
    return sql.append(" END").toString();
  }

  private SelectBuilder sort(Plan.Sort sort) {
    require(DialectFeature.LIMITS, "a sort");
    SelectBuilder query = open(write(sort.input()));
    ExpressionWriter writer = expressions(query);
    List<SelectBuilder.Order> order = new ArrayList<>();
    for (SortKey key : sort.keys()) {
      // A constant orders nothing, and a number there would mean a position.
      if (!key.value().references().isEmpty() || !key.value().isDeterministic()) {
        boolean nullable =
            !(key.value() instanceof Expr.ColumnRef column)
                || query.columns.get(column.index()).column().nullable();
        Column column = new Column("key", key.value().type(), nullable);
        RemoteColumn value = RemoteColumn.computed(column, writer.grouped(key.value()), 0);
        order.add(new SelectBuilder.Order(value, key.descending(), key.nullsFirst()));
      }
    }
    query.order = order;
    return query;
  }

  private SelectBuilder union(Plan.UnionAll union) {
    require(DialectFeature.ENGINE, "UNION ALL");
    List<SelectBuilder> inputs = union.inputs().stream().map(this::side).toList();
    String alias = "t" + ++derivedTables;
    List<Column> results = union.columns();
    List<String> selects = new ArrayList<>();
    for (SelectBuilder input : inputs) {
      List<String> values =
          Expr.columnsOf(union.types()).stream().map(expressions(input)::value).toList();
      selects.add(input.sql(named(values, alias), dialect, false));
    }
    return new SelectBuilder(
        "(" + String.join(" UNION ALL ", selects) + ") " + alias,
        IntStream.range(0, results.size())
            .mapToObj(at -> RemoteColumn.computed(results.get(at), alias + "_" + at, 0))
            .toList());
  }

  /** A derived table whose order does not matter. */
  private SelectBuilder side(Plan plan) {
    SelectBuilder query = derived(write(plan));
    query.order = List.of();
    return query;
  }

  private SelectBuilder open(SelectBuilder query) {
    return query.isOpen() ? query : derived(query);
  }

  /** The query as a table, in the same order. Its columns' names are unique in the statement. */
  private SelectBuilder derived(SelectBuilder inner) {
    String alias = "t" + ++derivedTables;
    List<String> values = new ArrayList<>();
    UnaryOperator<RemoteColumn> handOn =
        column -> {
          values.add(column.reference());
          return column.at(alias + "_" + (values.size() - 1));
        };
    List<RemoteColumn> columns = inner.columns.stream().map(handOn).toList();
    List<SelectBuilder.Order> order =
        inner.order.stream()
            .map(
                by ->
                    new SelectBuilder.Order(
                        handOn.apply(by.key()), by.descending(), by.nullsFirst()))
            .toList();
    String sql = inner.sql(named(values, alias), dialect, !inner.limit.isEmpty());
    SelectBuilder outer = new SelectBuilder("(" + sql + ") " + alias, columns);
    outer.order = order;
    return outer;
  }

  private static List<String> named(List<String> values, String alias) {
    return IntStream.range(0, values.size())
        .mapToObj(at -> values.get(at) + " AS " + alias + "_" + at)
        .toList();
  }

  private ExpressionWriter expressions(SelectBuilder query) {
    return new ExpressionWriter(dialect, query.columns);
  }

  private void require(DialectFeature feature, String part) {
    if (!dialect.has(feature)) {
      throw new UnsupportedPushdown(part + " is not known to mean the same in the server");
    }
  }
}
