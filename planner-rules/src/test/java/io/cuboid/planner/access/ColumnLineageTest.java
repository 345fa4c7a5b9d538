package io.cuboid.planner.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnLineageTest {
  private static final Expr OPEN = new Expr.ColumnRef(0, Type.BOOLEAN);
  private static final Expr RESTRICTED = new Expr.ColumnRef(1, Type.BOOLEAN);
  private static final Plan SCAN = new Plan.Scan(new Flags(), Hints.NONE);

  private static final class Flags implements Table {

    @Override
    public String qualifiedName() {
      return "main.flags";
    }

    @Override
    public List<Column> columns() {
      return List.of(new Column("open", Type.BOOLEAN), new Column("restricted", Type.BOOLEAN));
    }
  }

  @Test
  void aValueTaintsOnlyWhatIsComputedFromIt() {
    assertThat(tainted(Plans.project(SCAN, List.of(new Expr.Not(RESTRICTED), OPEN))))
        .containsExactly(0);
    assertThat(
            tainted(
                Plans.aggregate(
                    SCAN,
                    List.of(OPEN),
                    List.of(
                        AggregateCall.COUNT_ROWS,
                        AggregateCall.COUNT_ROWS.where(List.of(RESTRICTED))))))
        .containsExactly(2);
    assertThat(tainted(new Plan.Filter(SCAN, OPEN))).containsExactly(1);
  }

  @Test
  void aChoiceOfRowsTaintsEveryColumn() {
    assertThat(tainted(new Plan.Filter(SCAN, RESTRICTED))).containsExactly(0, 1);
    assertThat(
            tainted(Plans.aggregate(SCAN, List.of(RESTRICTED), List.of(AggregateCall.COUNT_ROWS))))
        .containsExactly(0, 1);
  }

  @Test
  void aTotalOfChosenRowsLeavesTheRowsThatItJoinsAlone() {
    Plan total =
        Plans.aggregate(
            new Plan.Filter(SCAN, RESTRICTED), List.of(), List.of(AggregateCall.COUNT_ROWS));
    assertThat(tainted(Plans.join(Plan.Join.Kind.INNER, SCAN, total, List.of())))
        .containsExactly(1, 2);
  }

  private static List<Integer> tainted(Plan plan) {
    return new ColumnLineage(table -> BitSet.valueOf(new long[] {0b10}))
        .of(plan).stream().boxed().toList();
  }
}
