package io.cuboid.planner.analysis;

import io.cuboid.planner.algebra.Comparisons;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.SortItem;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.Resources;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SetopNamespace;
import org.apache.calcite.sql.validate.SqlValidatorException;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Calcite's validator. It validates a FROM before the clauses that read it, so those are resolved
 * on the way; it then checks them against the grouping and the DISTINCT.
 */
final class Validator extends SqlValidatorImpl {
  private static final Config CONFIG =
      Config.DEFAULT
          .withIdentifierExpansion(true)
          .withTypeCoercionEnabled(false)
          .withCallRewrite(false)
          .withDefaultNullCollation(NullCollation.LAST);

  private final Analyzer analyzer;
  private final Skeletons skeletons;
  private final FromFields fields;
  private final Map<SqlNode, List<String>> columnNames = new HashMap<>();

  Validator(Analyzer analyzer, Skeletons skeletons, CalciteCatalogReader leaves) {
    super(SqlOperatorTables.of(), leaves, Types.FACTORY, CONFIG);
    this.analyzer = analyzer;
    this.skeletons = skeletons;
    this.fields = new FromFields(analyzer, skeletons, this::rowType);
  }

  RelDataType rowType(SqlNode query) {
    return Objects.requireNonNull(getNamespace(query)).getRowType();
  }

  /** The names of a validated query's columns, as the user is to see them. */
  List<String> columnNames(SqlNode query) {
    return query instanceof SqlSelect
        ? Objects.requireNonNull(columnNames.get(query))
        : columnNames(((SqlCall) query).operand(0));
  }

  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    SqlValidatorScope inside = getJoinScope(join);
    validateFrom(join.getLeft(), unknownType, inside);
    validateFrom(join.getRight(), unknownType, inside);
    join.setOperand(join.operandCount() - 1, fields.join(join));
  }

  /** The first step after FROM. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    Clauses clauses = new Clauses(analyzer, skeletons.block(select), fields.of(select.getFrom()));
    clauses.fill(select);
    columnNames.put(select, clauses.names());
    super.validateWhereClause(select);
  }

  /** Calcite's own would look for an OVER, which it is never shown. */
  @Override
  protected void validateQualifyClause(SqlSelect select) {
    SqlNode qualify = select.getQualify();
    if (qualify != null) {
      getSelectScope(select).validateExpr(qualify);
    }
  }

  /** Calcite's own would look DESC up among the operators, of which it has none. */
  @Override
  protected void validateOrderList(SqlSelect select) {
    SqlNodeList order = select.getOrderList();
    if (order != null) {
      order.forEach(key -> getOrderScope(select).validateExpr(SortItem.of(key).value()));
    }
  }

  /** Calcite's own would search the whole SELECT list again for each item of it. */
  @Override
  public boolean isAggregate(SqlSelect select) {
    return select.getGroup() != null;
  }

  // Every name is fully qualified already. Calcite would expand each subtree at each of its levels.

  @Override
  public SqlNode expand(SqlNode expression, SqlValidatorScope scope) {
    return expression;
  }

  @Override
  public SqlNode expandOrderExpr(SqlSelect select, SqlNode expression) {
    return expression;
  }

  @Override
  protected SetopNamespace createSetopNamespace(SqlCall call, SqlNode enclosingNode) {
    return new SetopNamespace(this, call, enclosingNode) {
      @Override
      public RelDataType validateImpl(RelDataType target) {
        return commonRow(call);
      }
    };
  }

  private RelDataType commonRow(SqlCall operation) {
    RelDataType first = rowType(operation.operand(0));
    List<Type> common = new ArrayList<>(Types.ofFields(first));
    for (SqlNode operand : operation.getOperandList()) {
      List<Type> types = Types.ofFields(rowType(operand));
      SqlParserPos position = operand.getParserPosition();
      if (types.size() != common.size()) {
        throw Positions.error(
            SqlState.INVALID_STATEMENT,
            position,
            "The queries of a %s have %s and %s columns"
                .formatted(operation.getOperator().getName(), common.size(), types.size()));
      }
      for (int column = 0; column < types.size(); column++) {
        int field = column;
        common.set(
            field,
            Positions.at(
                position, () -> Comparisons.unionType(common.get(field), types.get(field))));
      }
    }
    return Types.row(first.getFieldNames(), common);
  }

  /** Throws at once. All that is left for Calcite to find is a column outside the groups. */
  @Override
  public CalciteContextException newValidationError(
      SqlNode node, Resources.ExInst<SqlValidatorException> error) {
    String text = error.str();
    SqlParserPos position = node.getParserPosition();
    if (text.contains("not being grouped") && node instanceof SqlIdentifier column) {
      throw Positions.error(
          SqlState.BAD_GROUPING,
          position,
          "Column '"
              + column.names.get(column.names.size() - 1)
              + "' must be in GROUP BY or inside an aggregate");
    }
    if (text.contains("not in the select clause")) {
      throw Positions.error(
          SqlState.INVALID_STATEMENT,
          position,
          "With SELECT DISTINCT, ORDER BY may use only what the SELECT list has");
    }
    throw Positions.error(SqlState.INVALID_STATEMENT, position, text);
  }
}
