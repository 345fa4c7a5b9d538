package io.cuboid.engine.join;

import io.cuboid.engine.column.Batches;
import io.cuboid.engine.column.ProjectionBuilder;
import io.cuboid.engine.pipeline.Operator;
import io.cuboid.engine.pipeline.OperatorContext;
import io.cuboid.engine.pipeline.OperatorOutput;
import io.cuboid.engine.stream.ProjectOperator;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.List;

/**
 * A join restated over plain columns: each side has its own columns, followed by any keys that had
 * to be computed.
 */
record JoinLayout(Plan.Join plan, Side left, Side right) {
  /** One input. Its first {@code width} columns are those that the plan knows. */
  record Side(List<Expr> columns, int width, int[] keys) {
    static Side of(Plan input, List<Expr> keys) {
      ProjectionBuilder columns = ProjectionBuilder.extending(input.types());
      int[] positions = columns.addAll(keys);
      return new Side(columns.expressions(), input.columns().size(), positions);
    }

    List<Type> types() {
      return columns.stream().map(Expr::type).toList();
    }

    OperatorOutput open(Operator input, OperatorContext context) {
      return (columns.size() == width ? input : new ProjectOperator(input, columns)).open(context);
    }

    Batch nulls(int rows) {
      return Batches.nulls(types().subList(0, width), rows);
    }
  }

  static JoinLayout of(Plan.Join plan) {
    return new JoinLayout(
        plan,
        Side.of(plan.left(), plan.keys().stream().map(Plan.Join.Key::left).toList()),
        Side.of(plan.right(), plan.keys().stream().map(Plan.Join.Key::right).toList()));
  }

  boolean hasCondition() {
    return !plan.condition().equals(Expr.Literal.TRUE);
  }

  boolean givesPairs() {
    return plan.kind().showsRight();
  }

  boolean givesUnmatchedLeft() {
    return plan.kind().padsRight() || plan.kind() == Plan.Join.Kind.ANTI;
  }

  boolean givesUnmatchedRight() {
    return plan.kind().padsLeft();
  }

  /** Whether the join must note which left rows have found a match. */
  boolean tracksLeft() {
    return givesUnmatchedLeft() || !givesPairs();
  }
}
