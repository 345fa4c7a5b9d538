package io.cuboid.planner.binder;

import io.cuboid.planner.parser.Intervals;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.SortItem;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Resolves one call of an aggregate or a window function, with its FILTER, ORDER BY and OVER. */
final class AggregateBinder {
  private static final Set<SqlKind> WRAPPERS =
      Set.of(SqlKind.OVER, SqlKind.IGNORE_NULLS, SqlKind.FILTER, SqlKind.WITHIN_GROUP);

  private final BindState state;
  private final ExpressionBinder expressions;

  private final List<BoundExpr> operands = new ArrayList<>();

  AggregateBinder(BindState state, ExpressionBinder expressions) {
    this.state = state;
    this.expressions = expressions;
  }

  static boolean is(SqlCall call, FunctionRegistry functions) {
    String name = Syntax.name(call);
    return call.isA(WRAPPERS)
        || functions.aggregateNames().contains(name)
        || functions.windowNames().contains(name);
  }

  /** Whether a clause calls an aggregate, other than in a subquery or over a window. */
  static boolean occursIn(@Nullable SqlNode clause, FunctionRegistry functions) {
    Set<SqlNode> windowed = Collections.newSetFromMap(new IdentityHashMap<>());
    for (SqlNode node : Syntax.nodes(clause, node -> !node.isA(SqlKind.QUERY))) {
      if (node.getKind() == SqlKind.OVER) {
        windowed.add(function(((SqlCall) node).operand(0)));
      } else if (functions.aggregateNames().contains(Syntax.name(node))
          && !windowed.contains(node)) {
        return true;
      }
    }
    return false;
  }

  /** The function's own call, inside all that was added to it. */
  private static SqlCall function(SqlCall call) {
    return call.isA(WRAPPERS) ? function(call.operand(0)) : call;
  }

  private static Optional<SqlCall> wrapper(SqlCall call, SqlKind kind) {
    if (call.getKind() == kind) {
      return Optional.of(call);
    }
    return call.isA(WRAPPERS) ? wrapper(call.operand(0), kind) : Optional.empty();
  }

  BoundExpr value(SqlCall call, SqlParserPos position) {

    String name = Syntax.name(function(call));
    boolean windowed = call.getKind() == SqlKind.OVER;
    boolean ignoreNulls = wrapper(call, SqlKind.IGNORE_NULLS).isPresent();
    check(name, windowed, ignoreNulls, position);
    AggregateCall aggregate =
        aggregate(name, call, windowed ? expressions : expressions.insideAggregate(), position);
    ComputedColumns.Definition definition =
        windowed
            ? window(aggregate, call.operand(1), ignoreNulls)
            : new ComputedColumns.Aggregate(aggregate);
    operands.forEach(
        operand -> {
          if (windowed) {
            operand.withoutWindows("another window function", position);
          } else {
            operand.ofOneRow("the argument of an aggregate", position);
          }
        });
    if (!windowed
        && operands.stream().anyMatch(operand -> operand.has(BoundExpr.Content.OUTER_COLUMN))
        && operands.stream().noneMatch(operand -> operand.has(BoundExpr.Content.COLUMN))) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED,
          position,
          "An aggregate in a subquery over only the outer query's columns is not supported");
    }
    Expr column = expressions.scope().computed().add(definition, aggregate.type(), operands);
    return BoundExpr.over(
        operands,
        column,
        column,
        position,
        windowed ? BoundExpr.Content.WINDOW : BoundExpr.Content.AGGREGATE);
  }

  private void check(String name, boolean windowed, boolean ignoreNulls, SqlParserPos position) {
    FunctionRegistry functions = state.calls().functions();
    boolean needsWindow = functions.windowNames().contains(name);
    if (!needsWindow && !functions.aggregateNames().contains(name)) {
      throw functions.isScalar(name)
          ? Positions.error(
              SqlState.INVALID_STATEMENT,
              position,
              "'" + name + "' is no aggregate, and takes no FILTER, ORDER BY or OVER")
          : Positions.error(
              SqlState.UNKNOWN_FUNCTION, position, state.calls().unknown(name).getMessage());
    }
    if (needsWindow && !windowed) {
      throw Positions.error(
          SqlState.INVALID_STATEMENT, position, "'" + name + "' needs an OVER clause");
    }
    if (ignoreNulls && !needsWindow) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED, position, "IGNORE NULLS is not supported for '" + name + "'");
    }
  }

  private Expr add(BoundExpr operand) {
    operands.add(operand);
    return operand.expression();
  }

  private AggregateCall aggregate(
      String name, SqlCall call, ExpressionBinder inside, SqlParserPos position) {
    SqlCall function = function(call);
    List<SqlNode> arguments = function.getOperandList();
    boolean star =
        arguments.size() == 1
            && arguments.get(0) instanceof SqlIdentifier only
            && only.isStar()
            && only.names.size() == 1;
    List<BoundExpr> values = inside.values(star ? List.of() : arguments);
    operands.addAll(values);
    Expr filter =
        wrapper(call, SqlKind.FILTER)
            .map(wrapper -> add(inside.condition(wrapper.operand(1))))
            .orElse(Expr.Literal.TRUE);
    List<SortKey> order =
        wrapper(call, SqlKind.WITHIN_GROUP)
            .map(wrapper -> order(wrapper.<SqlNodeList>operand(1), inside))
            .orElse(List.of());
    AggregateCall resolved =
        state.resolving(
            values,
            position,
            () -> state.calls().functions().bindAggregate(name, BoundExpr.resolved(values)));
    return new AggregateCall(
        FunctionMetadata.of(name),
        BoundExpr.expressions(values),
        function.getFunctionQuantifier() != null,
        filter,
        order,
        resolved.type());
  }

  private List<SortKey> order(List<SqlNode> keys, ExpressionBinder inside) {
    return keys.stream()
        .map(SortItem::of)
        .map(key -> new SortKey(add(inside.value(key.value())), key.descending(), key.nullsFirst()))
        .toList();
  }

  private ComputedColumns.Window window(AggregateCall call, SqlNode over, boolean ignoreNulls) {
    // A definition takes what it leaves out from the one that it names.
    List<SqlNode> partition = List.of();
    List<SqlNode> order = List.of();
    SqlWindow framed = null;
    List<SqlNode> named = new ArrayList<>(expressions.scope().windows());
    for (SqlNode next = over; next != null; ) {
      SqlWindow window = next instanceof SqlIdentifier name ? take(name, named) : (SqlWindow) next;
      partition = partition.isEmpty() ? window.getPartitionList() : partition;
      order = order.isEmpty() ? window.getOrderList() : order;
      framed = framed == null && window.getLowerBound() != null ? window : framed;
      next = window.getRefName();
    }
    List<Expr> keys = expressions.values(partition).stream().map(this::add).toList();
    List<SortKey> sorted = order(order, expressions);
    return new ComputedColumns.Window(frame(call, framed, order, ignoreNulls), keys, sorted);
  }

  private WindowCall frame(
      AggregateCall call, @Nullable SqlWindow framed, List<SqlNode> order, boolean ignoreNulls) {
    if (framed == null) {
      return new WindowCall(
          call,
          WindowCall.Unit.RANGE,
          WindowCall.Edge.UNBOUNDED,
          WindowCall.Edge.CURRENT_ROW,
          ignoreNulls);
    }
    SqlNode start = Objects.requireNonNull(framed.getLowerBound());
    SqlNode end = Objects.requireNonNull(framed.getUpperBound());
    if (SqlWindow.isUnboundedFollowing(start) || SqlWindow.isUnboundedPreceding(end)) {
      throw Positions.error(
          SqlState.INVALID_STATEMENT,
          expressions.position(framed),
          "A frame cannot start at UNBOUNDED FOLLOWING or end at UNBOUNDED PRECEDING");
    }
    boolean rows = framed.isRows();
    return new WindowCall(
        call,
        rows ? WindowCall.Unit.ROWS : WindowCall.Unit.RANGE,
        edge(start, rows, order),
        edge(end, rows, order),
        ignoreNulls);
  }

  /** A definition is taken out of the list, so that none can be based on itself. */
  private SqlWindow take(SqlIdentifier name, List<SqlNode> definitions) {
    List<String> names =
        definitions.stream()
            .map(window -> String.valueOf(((SqlWindow) window).getDeclName()))
            .toList();
    String found =
        Names.find(name.getSimple(), names)
            .orElseThrow(
                () ->
                    Positions.error(
                        SqlState.UNKNOWN_OBJECT,
                        expressions.position(name),
                        "Unknown window '"
                            + name
                            + "'"
                            + Names.suggestion(name.getSimple(), names)));
    return (SqlWindow) definitions.remove(names.indexOf(found));
  }

  private WindowCall.Edge edge(SqlNode edge, boolean rows, List<SqlNode> order) {
    if (!(edge instanceof SqlCall bounded)) {
      return new WindowCall.Edge(!SqlWindow.isCurrentRow(edge), null);
    }
    SqlParserPos position = expressions.position(edge);
    boolean before = edge.getKind() == SqlKind.PRECEDING;
    UnaryOperator<SqlNode> checked = count -> Syntax.call(CallResolver.DISTANCE, position, count);
    SqlNode written = bounded.operand(0);
    SqlNode distance =
        Intervals.is(written) ? Intervals.map(written, checked) : checked.apply(written);
    if (rows) {
      return new WindowCall.Edge(
          false,
          add(
              expressions.value(
                  Syntax.cast(
                      position,
                      before ? Syntax.negate(position, distance) : distance,
                      Type.BIGINT))));
    }
    if (order.size() != 1) {
      throw Positions.error(
          SqlState.INVALID_STATEMENT,
          position,
          "A RANGE frame with a distance needs exactly one ORDER BY key");
    }
    SortItem key = SortItem.of(order.get(0));
    return new WindowCall.Edge(
        false,
        add(
            expressions.value(
                Syntax.binary(
                    position, key.value(), before == key.descending() ? "+" : "-", distance))));
  }
}
