package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.SortItem;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Binds the clauses of one SELECT over its bound FROM, and plans them in SQL's order: WHERE, GROUP
 * BY, HAVING, windows, QUALIFY, the list, DISTINCT, ORDER BY and LIMIT.
 */
final class SelectBinder {
  private final BindState state;
  private final BindContext context;
  private final SqlSelect select;
  private final SqlOrderBy ordering;
  private final FromBinder.From from;
  private final ComputedColumns computed;
  private final SelectList items;
  private @Nullable GroupBy groupBy;

  private record OrderKey(BoundExpr value, SortItem written) {}

  SelectBinder(
      BindState state,
      BindContext context,
      SqlSelect select,
      SqlOrderBy ordering,
      FromBinder.From from) {
    this.state = state;
    this.context = context;
    this.select = select;
    this.ordering = ordering;
    this.from = from;
    this.computed = new ComputedColumns(from.width());
    this.items = new SelectList(state, select.getSelectList(), index -> expressions(index, false));
  }

  FromBinder.From from() {
    return from;
  }

  SelectList items() {
    return items;
  }

  ComputedColumns computed() {
    return computed;
  }

  Optional<GroupBy> groupBy() {
    return Optional.ofNullable(groupBy);
  }

  List<SqlNode> windows() {
    return select.getWindowList();
  }

  private ExpressionBinder expressions(int visibleItems, boolean afterList) {
    return new ExpressionBinder(state, context, new SelectScope(this, visibleItems, afterList));
  }

  Relation bind() {
    ExpressionBinder before = expressions(items.size(), false);
    ExpressionBinder after = expressions(items.size(), true);
    Optional<BoundExpr> where =
        Optional.ofNullable(select.getWhere())
            .map(clause -> before.condition(clause).ofOneRow("WHERE", context.position(clause)));
    if (isAggregating()) {
      SqlNode clause = Objects.requireNonNullElse(select.getGroup(), select);
      groupBy =
          new GroupBy(
              state, this, groupElements(), key -> key(key, before), context.position(clause));
    }
    List<BoundExpr> values = IntStream.range(0, items.size()).mapToObj(items::value).toList();
    Optional<BoundExpr> having =
        Optional.ofNullable(select.getHaving())
            .map(
                clause ->
                    after.condition(clause).withoutWindows("HAVING", context.position(clause)));
    Optional<BoundExpr> qualify = Optional.ofNullable(select.getQualify()).map(after::condition);
    List<OrderKey> order = new ArrayList<>();
    for (SqlNode node : ordering.orderList) {
      SortItem key = SortItem.of(node);
      sortValues(key.value(), values, after).forEach(value -> order.add(new OrderKey(value, key)));
    }

    List<String> names = Relation.distinct(items.names());
    Plan plan = from.plan();
    if (where.isPresent()) {
      plan = new Plan.Filter(plan, where.get().expression());
    }
    if (groupBy != null) {
      Map<Expr, String> aliases = new HashMap<>();
      for (int index = 0; index < values.size(); index++) {
        aliases.put(values.get(index).expression(), names.get(index));
      }
      plan = computed.planAggregation(plan, groupBy, aliases);
    }
    plan = filter(computed.planWindows(filter(plan, having)), qualify);
    return new Relation(output(plan, values, names, order), items.names());
  }

  private Plan filter(Plan input, Optional<BoundExpr> condition) {
    return condition
        .<Plan>map(test -> new Plan.Filter(input, computed.place(test.expression())))
        .orElse(input);
  }

  /** A sort key that the list lacks is one more column, which is dropped after the limit. */
  private Plan output(
      Plan input, List<BoundExpr> values, List<String> names, List<OrderKey> order) {
    List<BoundExpr> all = new ArrayList<>(values);
    List<OrderKey> unlisted =
        order.stream()
            .filter(key -> BoundExpr.indexOf(key.value.expression(), values) < 0)
            .toList();
    for (OrderKey key : unlisted) {
      if (select.isDistinct()) {
        requireListed(key.value.expression(), values, key);
      }
      all.add(key.value);
    }
    List<Expr> columns = Plans.map(BoundExpr.expressions(all), computed::place);
    List<Expr> added = columns.subList(values.size(), columns.size());
    Plan plan =
        new Plan.Project(
            input,
            columns,
            added.isEmpty() ? names : Plans.concat(names, Plans.names(input, added)));
    if (select.isDistinct()) {
      plan = distinct(plan, all, values.size());
    }
    List<SortKey> keys = new ArrayList<>();
    for (OrderKey key : order) {
      Expr column =
          new Expr.ColumnRef(BoundExpr.indexOf(key.value.expression(), all), key.value.type());
      keys.add(new SortKey(column, key.written.descending(), key.written.nullsFirst()));
    }
    if (!keys.isEmpty()) {
      plan = new Plan.Sort(plan, keys);
    }
    if (ordering.offset != null || ordering.fetch != null) {
      plan = new Deferred.RowLimit(plan, rowCount(ordering.offset), rowCount(ordering.fetch));
    }
    return added.isEmpty()
        ? plan
        : new Plan.Project(plan, Plans.columns(plan).subList(0, names.size()), names);
  }

  /** A sort key such as {@code random()} may differ between equal rows, and must not part them. */
  private Plan distinct(Plan rows, List<BoundExpr> all, int listed) {
    List<Expr> columns = Plans.columns(rows);
    if (all.stream()
        .skip(listed)
        .noneMatch(key -> key.isVolatile() || key.has(BoundExpr.Content.WINDOW))) {
      return Plans.aggregate(rows, columns, List.of());
    }
    List<AggregateCall> least =
        columns.stream()
            .skip(listed)
            .map(key -> state.calls().functions().bindAggregate("min", List.of(key)))
            .toList();
    return Plans.aggregate(rows, columns.subList(0, listed), least);
  }

  /** A sort key of SELECT DISTINCT must be computed from the items of the list. */
  private void requireListed(Expr expression, List<BoundExpr> values, OrderKey key) {
    if (BoundExpr.indexOf(expression, values) >= 0) {
      return;
    }
    List<Expr> operands =
        expression instanceof Expr.ColumnRef column
            ? computed
                .windowOperands(column)
                .orElseThrow(
                    () ->
                        Positions.error(
                            SqlState.INVALID_STATEMENT,
                            context.position(key.written.value()),
                            "With SELECT DISTINCT, ORDER BY may use only what the SELECT list has"))
            : expression.operands();
    operands.forEach(operand -> requireListed(operand, values, key));
  }

  private boolean isAggregating() {
    return select.getGroup() != null
        || select.getHaving() != null
        || Stream.of(
                select.getSelectList(),
                select.getQualify(),
                select.getWindowList(),
                ordering.orderList)
            .anyMatch(clause -> AggregateBinder.occursIn(clause, state.calls().functions()));
  }

  /** GROUP BY ALL stands for the positions of the items that read columns and aggregate none. */
  private List<SqlNode> groupElements() {
    List<SqlNode> written = select.getGroup();
    if (written == null || written.size() != 1 || !isAll(written.get(0))) {
      return written == null ? List.of() : written;
    }
    return IntStream.range(0, items.size())
        .filter(
            index -> {
              BoundExpr item = items.value(index);
              return item.has(BoundExpr.Content.COLUMN)
                  && !item.has(BoundExpr.Content.AGGREGATE)
                  && !item.has(BoundExpr.Content.WINDOW);
            })
        .mapToObj(index -> Syntax.number(SqlParserPos.ZERO, Integer.toString(index + 1)))
        .toList();
  }

  private static boolean isAll(SqlNode node) {
    return node instanceof SqlIdentifier star && star.isStar() && star.names.size() == 1;
  }

  private GroupBy.Key key(SqlNode key, ExpressionBinder expressions) {
    SqlParserPos position = context.position(key);
    OptionalInt item = items.atPosition(key, position);
    BoundExpr value = item.isPresent() ? items.value(item.getAsInt()) : expressions.value(key);
    String name = item.isPresent() ? items.name(item.getAsInt()) : ColumnLabels.of(key, List.of());
    return new GroupBy.Key(value.ofOneRow("GROUP BY", position).asColumn(), name);
  }

  private List<BoundExpr> sortValues(
      SqlNode key, List<BoundExpr> values, ExpressionBinder expressions) {
    if (isAll(key)) {
      return values;
    }
    OptionalInt item =
        key instanceof SqlIdentifier name && name.isSimple()
            ? items.withName(name.getSimple())
            : items.atPosition(key, context.position(key));
    return List.of(
        item.isPresent() ? values.get(item.getAsInt()) : expressions.value(key).asColumn());
  }

  private Expr rowCount(@Nullable SqlNode count) {
    if (count == null) {
      return new Expr.Literal(null, Type.BIGINT);
    }
    SqlParserPos position = context.position(count);
    BoundExpr value =
        new ExpressionBinder(state, context, Scope.of(List.of()))
            .value(Syntax.cast(count.getParserPosition(), count, Type.BIGINT));
    if (!value.isConstant()) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED, position, "LIMIT and OFFSET take only constants and parameters");
    }
    Positions.at(position, () -> state.calls().rowCount(value.resolved()));
    return value.expression();
  }
}
