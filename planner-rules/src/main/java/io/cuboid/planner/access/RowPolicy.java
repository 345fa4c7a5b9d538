package io.cuboid.planner.access;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.CallResolver;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Parser;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.TableNames;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** The parsed condition of a row policy. Binding leaves it as it is. */
public record RowPolicy(SqlNode condition) {
  public static RowPolicy parse(String condition) {
    return new RowPolicy(Parser.expression(condition));
  }

  /**
   * Binds it to the columns of its table or cube. Its {@code IN (query)} tests are run first, so
   * that a policy is always a plain test of one row, which a source or a rollup can apply.
   */
  public Expr bind(Table table, PlanningQueries queries, Function<Query, Plan> planner) {
    SqlNode plain = hasQuery() ? withLists(queries, planner) : condition;
    SqlCall root = Syntax.call(CallResolver.CONDITION, SqlParserPos.ZERO, plain);
    List<Column> columns = table.columns();
    Expr bound =
        queries
            .binder()
            .formula(
                root,
                columns.stream().map(Column::name).toList(),
                column -> new Expr.ColumnRef(column, columns.get(column).type()))
            .filter(Expr::isDeterministic)
            .orElseThrow(
                () ->
                    SqlState.INVALID_STATEMENT.error(
                        "A policy tests one row, the same way each time; it reads other tables only as value IN (SELECT ...)"));
    if (table instanceof Cube cube
        && bound.references().stream().anyMatch(cube::isMeasureOrMetric)) {
      throw SqlState.MISUSED_MEASURE.error(
          "A policy on a cube tests its dimensions, not its measures");
    }
    return bound;
  }

  /** Whether binding a condition puts the results of a query into it. */
  public boolean hasQuery() {
    return Syntax.nodes(condition, each -> true).stream().anyMatch(node -> node.isA(SqlKind.QUERY));
  }

  /** Those that its queries name. */
  public List<QualifiedName> tables() {
    return TableNames.in(Query.of(condition));
  }

  /** A copy in which each {@code IN (query)} lists the query's values. */
  private SqlNode withLists(PlanningQueries queries, Function<Query, Plan> planner) {
    SqlShuttle copying =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            if (isMembership(call)) {
              return listed(call, planner, queries);
            }
            return call.isA(SqlKind.QUERY) ? call : super.visit(call);
          }
        };
    return Limits.onThisStack(() -> Objects.requireNonNull(condition.accept(copying)));
  }

  private static boolean isMembership(SqlCall call) {
    return Syntax.name(call).equals(Syntax.ANY)
        && call.<SqlLiteral>operand(1).getValueAs(String.class).equals("=");
  }

  private static SqlNode listed(
      SqlCall test, Function<Query, Plan> planner, PlanningQueries queries) {
    Plan rows = planner.apply(Query.of(test.operand(2)));
    if (Plans.width(rows) != 1) {
      throw SqlState.INVALID_STATEMENT.error("The query after IN in a policy gives one column");
    }
    List<SqlNode> values =
        queries.rows(Plans.aggregate(rows, Plans.columns(rows), List.of())).stream()
            .map(row -> Syntax.literal(row.get(0)))
            .toList();
    SqlParserPos position = test.getParserPosition();
    return values.isEmpty()
        ? Syntax.literal(Expr.Literal.FALSE)
        : Syntax.in(position, test.operand(0), new SqlNodeList(values, position));
  }
}
