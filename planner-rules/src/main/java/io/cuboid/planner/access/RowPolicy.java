package io.cuboid.planner.access;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.CallResolver;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.planner.parser.Parser;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.planner.parser.generated.CuboidParser;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Binds the condition of a row policy to the columns of its table or cube. */
public final class RowPolicy {
  private RowPolicy() {}

  /**
   * Its {@code IN (query)} tests are run first, so that a policy is always a plain test of one row,
   * which a source or a rollup can apply.
   */
  public static Expr bind(
      String condition, Table table, PlanningQueries queries, Function<Query, Plan> planner) {
    SqlCall root =
        Syntax.call(
            CallResolver.CONDITION,
            SqlParserPos.ZERO,
            Parser.parse(condition, CuboidParser::ValueExpression));

    for (SqlNode node : Syntax.nodes(root, each -> !each.isA(SqlKind.QUERY))) {
      if (node instanceof SqlCall call) {
        for (int at = 0; at < call.operandCount(); at++) {
          if (call.getOperandList().get(at) instanceof SqlCall operand && isMembership(operand)) {
            call.setOperand(at, listed(operand, planner, queries));
          }
        }
      }
    }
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
  public static boolean hasQuery(String condition) {
    return Syntax.nodes(Parser.parse(condition, CuboidParser::ValueExpression), each -> true)
        .stream()
        .anyMatch(node -> node.isA(SqlKind.QUERY));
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
