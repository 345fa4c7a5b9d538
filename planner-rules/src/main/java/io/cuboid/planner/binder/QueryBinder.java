package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Comparisons;
import io.cuboid.planner.parser.Operators;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Binds a query of any kind: WITH, a set operation, VALUES or a SELECT. */
record QueryBinder(BindState state) {
  /** The cells of an INSERT's VALUES go straight to the types of its columns. */
  Relation statement(Query query, @Nullable List<Column> target) {
    SqlNode syntax = query.syntax();
    Optional<List<List<BoundExpr>>> constants =
        target != null && syntax.getKind() == SqlKind.VALUES
            ? constantRows((SqlCall) syntax, BindContext.TOP)
            : Optional.empty();
    if (target != null && constants.isPresent()) {
      List<List<Expr>> rows = constants.get().stream().map(BoundExpr::expressions).toList();
      for (List<Expr> row : rows) {
        for (int column = 0; column < Math.min(row.size(), target.size()); column++) {
          state.parameters().expect(row.get(column), target.get(column).type());
        }
      }
      return new Relation(new Deferred.Values(target, rows, true), columnNames(rows.get(0).size()));
    }
    Relation result = bind(syntax, BindContext.TOP);
    TableAlias alias = new TableAlias("", "", query.columnNames(), SqlParserPos.ZERO);
    return new Relation(result.plan(), alias.rename(result.names()));
  }

  Relation bind(SqlNode query, BindContext context) {
    return state.size().nestedQuery(context.position(query), () -> dispatch(query, context));
  }

  private Relation dispatch(SqlNode query, BindContext context) {
    if (query instanceof SqlWith with) {
      return bind(with.body, define(with, context));
    }
    if (query.isA(SqlKind.SET_QUERY)) {
      return setOperation((SqlCall) query, context);
    }
    SqlOrderBy ordered =
        query instanceof SqlOrderBy written
            ? written
            : new SqlOrderBy(query.getParserPosition(), query, SqlNodeList.EMPTY, null, null);
    SqlSelect select =
        ordered.query instanceof SqlSelect written
            ? written
            : select(List.of(SqlIdentifier.STAR), ordered.query, query.getParserPosition());
    BindContext hinted = context.hinted(select.getHints(), state.warnings());
    FromBinder.From from = new FromBinder(state).bind(select.getFrom(), hinted);
    state.size().addTables(1, hinted.position(select));
    return new SelectBinder(state, hinted, select, ordered, from).bind();
  }

  private static SqlSelect select(
      List<SqlNode> items, @Nullable SqlNode from, SqlParserPos position) {
    SqlNodeList list = new SqlNodeList(items, SqlParserPos.ZERO);
    return new SqlSelect(
        position, null, list, from, null, null, null, null, null, null, null, null, null);
  }

  /** A WITH query is bound only once it is mentioned. */
  private BindContext define(SqlWith with, BindContext context) {
    BindContext inner = context;
    Set<String> seen = new HashSet<>();
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (!seen.add(Names.key(item.name.getSimple()))) {
        throw Positions.error(
            SqlState.ALREADY_EXISTS,
            context.position(item),
            "WITH defines '" + item.name + "' twice");
      }
      state.size().addTables(1, context.position(item));
      inner = inner.with(item);
    }
    return inner;
  }

  /** A chain of one operator becomes one operation, so that its length costs no stack. */
  private Relation setOperation(SqlCall call, BindContext context) {
    Deque<SqlNode> chain = new ArrayDeque<>();
    SqlNode first = call;
    while (first instanceof SqlCall link && link.getOperator() == call.getOperator()) {
      chain.push(link.operand(1));
      first = link.operand(0);
    }
    chain.push(first);
    return combine(call.getOperator(), List.copyOf(chain), context);
  }

  private Relation combine(SqlOperator operator, List<SqlNode> queries, BindContext context) {
    List<Relation> operands = queries.stream().map(query -> bind(query, context)).toList();
    List<Type> common = new ArrayList<>(operands.get(0).plan().types());
    for (int index = 1; index < operands.size(); index++) {
      List<Type> types = operands.get(index).plan().types();
      SqlParserPos position = context.position(queries.get(index));
      if (types.size() != common.size()) {
        throw Positions.error(
            SqlState.INVALID_STATEMENT,
            position,
            "The queries of a %s have %s and %s columns"
                .formatted(operator.getName(), common.size(), types.size()));
      }
      for (int column = 0; column < types.size(); column++) {
        Type before = common.get(column);
        Type next = types.get(column);
        common.set(column, Positions.at(position, () -> Comparisons.unionType(before, next)));
      }
    }
    return new Relation(
        SetOperations.plan(operator, operands.stream().map(Relation::plan).toList(), common),
        operands.get(0).names());
  }

  /** VALUES in FROM. If a cell reads a row, as a subquery does, each row becomes a SELECT. */
  Relation values(SqlCall values, BindContext context) {
    SqlParserPos position = context.position(values);
    List<String> names = columnNames(Syntax.fields(values.operand(0)).size());
    Optional<List<List<BoundExpr>>> constants = constantRows(values, context);
    if (constants.isPresent()) {
      List<List<Expr>> resolved = constants.get().stream().map(BoundExpr::resolved).toList();
      List<Column> columns = Positions.at(position, () -> Deferred.Values.commonColumns(resolved));
      List<List<Expr>> rows = constants.get().stream().map(BoundExpr::expressions).toList();
      return new Relation(new Deferred.Values(columns, rows, false), names);
    }
    List<SqlNode> selects =
        values.getOperandList().stream()
            .<SqlNode>map(row -> select(Syntax.fields(row), null, position))
            .toList();
    Relation rows =
        selects.size() == 1
            ? bind(selects.get(0), context)
            : combine(Operators.UNION_ALL, selects, context);
    return new Relation(rows.plan(), names);
  }

  private static List<String> columnNames(int count) {
    return IntStream.range(0, count).mapToObj(column -> "col" + column).toList();
  }

  private Optional<List<List<BoundExpr>>> constantRows(SqlCall values, BindContext context) {
    ExpressionBinder expressions = new ExpressionBinder(state, context, Scope.of(List.of()));
    List<List<BoundExpr>> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      List<BoundExpr> cells = expressions.values(Syntax.fields(row));
      if (!cells.stream().allMatch(BoundExpr::isConstant)) {
        return Optional.empty();
      }
      if (!rows.isEmpty() && cells.size() != rows.get(0).size()) {
        throw Positions.error(
            SqlState.INVALID_STATEMENT,
            context.position(row),
            "This row has " + cells.size() + " values, and the first has " + rows.get(0).size());
      }
      rows.add(cells);
    }
    return Optional.of(rows);
  }
}
