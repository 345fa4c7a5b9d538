package io.cuboid.planner.analysis;

import io.cuboid.planner.binding.Form;
import io.cuboid.planner.binding.Term;
import io.cuboid.planner.parser.Positions;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The columns that validated FROM items offer, and the conditions that join them. */
final class FromFields {
  private final Analyzer analyzer;
  private final Skeletons skeletons;
  private final Function<SqlNode, RelDataType> rowType;
  private final Map<SqlNode, List<Field>> joined = new HashMap<>();

  FromFields(Analyzer analyzer, Skeletons skeletons, Function<SqlNode, RelDataType> rowType) {
    this.analyzer = analyzer;
    this.skeletons = skeletons;
    this.rowType = rowType;
  }

  List<Field> of(@Nullable SqlNode item) {
    if (item == null) {
      return List.of();
    }
    if (item instanceof SqlJoin) {
      return Objects.requireNonNull(joined.get(item));
    }
    String number = ((SqlCall) item).<SqlIdentifier>operand(1).getSimple();
    TableName table = skeletons.name(item);
    RelDataType row = rowType.apply(((SqlCall) item).operand(0));
    List<String> names = table.rename(row.getFieldNames());
    List<Field> fields = new ArrayList<>();
    for (RelDataTypeField field : row.getFieldList()) {
      List<String> path = List.of(number, field.getName());
      fields.add(
          new Field(
              names.get(field.getIndex()),
              table,
              true,
              position ->
                  new Value.Computed(
                      new SqlIdentifier(path, position),
                      Types.of(field.getType()),
                      Set.of(Value.Content.COLUMN),
                      0,
                      1)));
    }
    return fields;
  }

  /** The condition of a join whose sides are validated. From here on the join has fields too. */
  SqlNode join(SqlJoin copy) {
    Skeletons.Joining joining = skeletons.joining(copy);
    SqlJoin written = joining.join();
    SqlParserPos position = copy.getParserPosition();
    List<Field> left = of(copy.getLeft());
    List<Field> right = of(copy.getRight());
    List<Field> fields = new ArrayList<>(left);
    fields.addAll(right);
    SqlNode on = written.getCondition();
    Value condition;
    if (on == null || on instanceof SqlNodeList) {
      List<Value> equalities =
          new ArrayList<>(
              List.of(new Value.Constant(new Term.Known(Expr.Literal.TRUE), Type.BOOLEAN)));
      for (String name : sharedNames(written, left, right)) {
        equalities.add(
            merge(side(left, name, position), side(right, name, position), copy, fields));
      }
      condition = analyzer.calls().scalar("and", equalities, position);
    } else {
      condition =
          new Expressions(analyzer, joining.setting(), new Scope.OfFields(fields))
              .condition(on)
              .ofOneRow("ON", position);
    }
    JoinType type = written.getJoinType();
    boolean semi = type == JoinType.LEFT_SEMI_JOIN;
    boolean keepsLeft = semi || type == JoinType.LEFT_ANTI_JOIN;
    joined.put(copy, keepsLeft ? left : fields);
    Value.Computed computed = analyzer.calls().computed(condition, position);
    if (!keepsLeft) {
      return computed.node();
    }
    Calls.Inputs inputs = new Calls.Inputs();
    inputs.add(computed);
    return analyzer
        .calls()
        .of(
            new Form.Match(semi ? Plan.Join.Kind.SEMI : Plan.Join.Kind.ANTI),
            Type.BOOLEAN,
            inputs,
            position)
        .node();
  }

  private static List<String> sharedNames(SqlJoin join, List<Field> left, List<Field> right) {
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
  private Value merge(Field left, Field right, SqlJoin join, List<Field> fields) {
    Function<SqlParserPos, List<Value>> both =
        position -> List.of(left.value().apply(position), right.value().apply(position));
    Function<SqlParserPos, Value> value =
        switch (join.getJoinType()) {
          case FULL ->
              position -> analyzer.calls().scalar("coalesce", both.apply(position), position);
          case RIGHT -> right.value();
          default -> left.value();
        };
    if (fields.contains(left)) {
      fields.add(fields.indexOf(left), new Field(left.name(), null, true, value));
      fields.replaceAll(field -> field == left || field == right ? field.qualifiedOnly() : field);
    }
    return analyzer
        .calls()
        .scalar("=", both.apply(join.getParserPosition()), join.getParserPosition());
  }
}
