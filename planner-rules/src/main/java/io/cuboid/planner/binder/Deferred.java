package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Comparisons;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The nodes of a bound plan that wait for an execution, when {@link Instantiator} replaces them.
 * The plan's aggregate calls wait too: they keep the name and the arguments that were written.
 */
final class Deferred {
  private Deferred() {}

  /** A {@code ?}, with the type of the argument that it was bound with. */
  record Parameter(int index, Type type) implements Expr.Unresolved {}

  /**
   * A call that reads the clock, the session or an argument, itself or through an operand. Which
   * form of the function it means, and with what casts, may depend on an argument's value.
   */
  record FunctionCall(String function, List<Expr> operands, Type type) implements Expr.Unresolved {
    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new FunctionCall(function, Plans.map(operands, change), type);
    }
  }

  /**
   * A constant that is a column of a SELECT or a key of GROUP BY. Nothing folds it while the query
   * is bound, since a grouping set that leaves the key out makes it NULL.
   */
  record ConstantColumn(Expr value) implements Expr.Unresolved {
    @Override
    public Type type() {
      return value.type();
    }

    @Override
    public List<Expr> operands() {
      return List.of(value);
    }

    @Override
    public Expr mapOperands(UnaryOperator<Expr> change) {
      return new ConstantColumn(change.apply(value));
    }
  }

  /** The rows that the executing user may see of a table, as it is then. */
  record TableScan(TableResolver.Lookup lookup, Hints hints, List<Column> columns)
      implements Plan.Unresolved {}

  /**
   * VALUES whose cells read no column.
   *
   * @param assigned whether the columns are those of an INSERT, and not the cells' common types
   */
  record Values(List<Column> columns, List<List<Expr>> rows, boolean assigned)
      implements Plan.Unresolved {
    static List<Column> commonColumns(List<List<Expr>> rows) {
      List<Column> columns = new ArrayList<>();
      for (int column = 0; column < rows.get(0).size(); column++) {
        int field = column;
        List<Expr> cells = rows.stream().map(row -> row.get(field)).toList();
        columns.add(new Column("col" + column, Comparisons.resultType(cells, "VALUES")));
      }
      return columns;
    }
  }

  /** OFFSET and LIMIT, each a BIGINT that is NULL where it sets no bound. */
  record RowLimit(Plan input, Expr offset, Expr count) implements Plan.Unresolved {
    @Override
    public List<Column> columns() {
      return input.columns();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(input);
    }

    @Override
    public Plan mapInputs(UnaryOperator<Plan> change) {
      return new RowLimit(change.apply(input), offset, count);
    }
  }
}
