package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Binds the ON, USING or NATURAL condition of a join whose sides are bound. */
record JoinBinder(BindState state, BindContext context, SqlJoin join) {
  /** The join's first column is at {@code offset} in the whole FROM clause. */
  FromBinder.From bind(FromBinder.From left, FromBinder.From right, int offset) {
    List<Field> fields = new ArrayList<>(left.fields());
    fields.addAll(right.fields());
    Expr condition =
        Plans.shift(condition(left.fields(), right.fields(), fields).expression(), -offset);
    Plan.Join.Kind kind = kind();
    Plan plan =
        kind == Plan.Join.Kind.INNER
            ? new Plan.Filter(Plans.join(kind, left.plan(), right.plan(), List.of()), condition)
            : Plans.join(kind, left.plan(), right.plan(), List.of(condition));
    return kind.showsRight()
        ? new FromBinder.From(plan, fields, Plans.concat(left.columnNames(), right.columnNames()))
        : new FromBinder.From(plan, left.fields(), left.columnNames());
  }

  private Plan.Join.Kind kind() {
    return switch (join.getJoinType()) {
      case LEFT -> Plan.Join.Kind.LEFT;
      case RIGHT -> Plan.Join.Kind.RIGHT;
      case FULL -> Plan.Join.Kind.FULL;
      case LEFT_SEMI_JOIN -> Plan.Join.Kind.SEMI;
      case LEFT_ANTI_JOIN -> Plan.Join.Kind.ANTI;
      default -> Plan.Join.Kind.INNER;
    };
  }

  /** USING and NATURAL also merge their columns in {@code fields}. */
  private BoundExpr condition(List<Field> left, List<Field> right, List<Field> fields) {
    SqlParserPos position = context.position(join);
    SqlNode on = join.getCondition();
    if (on != null && !(on instanceof SqlNodeList)) {
      return new ExpressionBinder(state, context, Scope.of(fields))
          .condition(on)
          .ofOneRow("ON", position);
    }
    List<BoundExpr> equalities = new ArrayList<>(List.of(BoundExpr.of(Expr.Literal.TRUE)));
    for (String name : sharedNames(left, right)) {
      equalities.add(merge(side(left, name, position), side(right, name, position), fields));
    }
    return state.call("and", equalities, position);
  }

  private List<String> sharedNames(List<Field> left, List<Field> right) {
    if (join.getCondition() instanceof SqlNodeList using) {
      return SqlIdentifier.simpleNames(using);
    }
    if (!join.isNatural()) {
      return List.of();
    }
    return left.stream()
        .filter(Field::bare)
        .map(Field::name)
        .filter(
            name ->
                right.stream()
                    .anyMatch(field -> field.bare() && field.name().equalsIgnoreCase(name)))
        .toList();
  }

  private static Field side(List<Field> fields, String name, SqlParserPos position) {
    return Field.find(fields, List.of(), name, position)
        .orElseThrow(
            () ->
                Positions.error(
                    SqlState.UNKNOWN_COLUMN,
                    position,
                    "USING names '"
                        + name
                        + "', which one side of the join lacks"
                        + Names.suggestion(name, fields.stream().map(Field::name).toList())));
  }

  /** Puts one column in the place of the left one of two, and gives their equality. */
  private BoundExpr merge(Field left, Field right, List<Field> fields) {
    Function<SqlParserPos, List<BoundExpr>> both =
        position -> List.of(left.value().apply(position), right.value().apply(position));
    Function<SqlParserPos, BoundExpr> value =
        switch (kind()) {
          case FULL -> position -> state.call("coalesce", both.apply(position), position);
          case RIGHT -> right.value();
          default -> left.value();
        };
    if (fields.contains(left)) {
      fields.add(fields.indexOf(left), new Field(left.name(), null, true, value));
      fields.replaceAll(field -> field == left || field == right ? field.qualifiedOnly() : field);
    }
    SqlParserPos position = context.position(join);
    return state.call("=", both.apply(position), position);
  }
}
