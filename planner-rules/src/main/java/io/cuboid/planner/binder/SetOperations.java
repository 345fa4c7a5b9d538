package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Operators;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;

/** UNION, INTERSECT and EXCEPT as operators that the engine has. To all of them NULLs are equal. */
final class SetOperations {
  private SetOperations() {}

  static Plan plan(SqlOperator operator, List<Plan> operands, List<Type> types) {
    List<Plan> inputs =
        operands.stream().map(operand -> cast(operand, types, Plans.names(operand))).toList();
    if (operator.getKind() == SqlKind.UNION) {
      Plan all = new Plan.UnionAll(inputs);
      return Operators.isAll(operator) ? all : distinct(all);
    }
    List<Plan> others = inputs.subList(1, inputs.size());
    if (operator.getKind() == SqlKind.EXCEPT) {
      return match(
          Plan.Join.Kind.ANTI,
          inputs.get(0),
          others.size() == 1 ? others.get(0) : new Plan.UnionAll(others),
          Operators.isAll(operator));
    }
    return intersection(inputs, Operators.isAll(operator));
  }

  /** By halves, so that a long chain makes no deep plan. */
  private static Plan intersection(List<Plan> inputs, boolean all) {
    int half = inputs.size() / 2;
    return half == 0
        ? inputs.get(0)
        : match(
            Plan.Join.Kind.SEMI,
            intersection(inputs.subList(0, half), all),
            intersection(inputs.subList(half, inputs.size()), all),
            all);
  }

  /** With ALL, the n-th copy of a row matches only the n-th copy on the other side. */
  private static Plan match(Plan.Join.Kind kind, Plan left, Plan right, boolean all) {
    Plan first = all ? Plans.withRowNumber(left, Plans.columns(left), List.of()) : distinct(left);
    Plan second = all ? Plans.withRowNumber(right, Plans.columns(right), List.of()) : right;
    List<Expr> equal =
        Plans.notDistinct(
            Plans.columns(first), Plans.references(second.types(), Plans.width(first)));
    return Plans.project(Plans.join(kind, first, second, equal), Plans.columns(left));
  }

  private static Plan distinct(Plan input) {
    return Plans.aggregate(input, Plans.columns(input), List.of());
  }

  static Plan cast(Plan input, List<Type> types, List<String> names) {
    List<Expr> columns = Plans.columns(input);
    return new Plan.Project(
        input,
        IntStream.range(0, types.size())
            .mapToObj(index -> columns.get(index).as(types.get(index)))
            .toList(),
        names);
  }
}
