package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.MID;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.compare;
import static io.cuboid.planner.optimizer.TestPlans.filter;
import static io.cuboid.planner.optimizer.TestPlans.groupBy;
import static io.cuboid.planner.optimizer.TestPlans.is;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.planner.optimizer.TestPlans.project;
import static io.cuboid.spi.expr.Comparison.GREATER;
import static io.cuboid.spi.expr.Comparison.GREATER_OR_EQUAL;
import static io.cuboid.spi.expr.Comparison.LESS;
import static io.cuboid.spi.plan.Plan.Join.Kind.INNER;
import static io.cuboid.spi.plan.Plan.Join.Kind.LEFT;
import static io.cuboid.spi.plan.Plan.Join.Kind.SEMI;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatisticsEstimatorTest {
  private final Statistics statistics = new StatisticsEstimator();

  @Test
  void anEqualityKeepsOneOfTheDistinctValues() {
    assertThat(statistics.rows(filter(BIG, is(1, 5)))).isEqualTo(10_000);
    assertThat(statistics.rows(filter(BIG, is(2, 5)))).isEqualTo(100_000);
    assertThat(statistics.rows(filter(SMALL, is(0, 5), is(1, 5)))).isEqualTo(1);
  }

  @Test
  void aRangeKeepsItsShareOfTheColumnsBounds() {
    Plan tenKinds = filter(BIG, compare(1, GREATER_OR_EQUAL, 11), compare(1, LESS, 21));
    assertThat(statistics.rows(tenKinds)).isEqualTo(100_000);
    assertThat(statistics.rows(filter(BIG, compare(1, GREATER, -5)))).isEqualTo(1_000_000);
    assertThat(statistics.rows(filter(BIG, compare(1, GREATER, 500)))).isEqualTo(10_000);
    assertThat(statistics.rows(filter(BIG, compare(2, GREATER, 500)))).isEqualTo(300_000);
    assertThat(new StatisticsEstimator(false).rows(tenKinds)).isEqualTo(90_000);
  }

  @Test
  void ofConditionsOnOneColumnTheNarrowestCounts() {
    assertThat(statistics.rows(filter(BIG, is(1, 5), compare(1, LESS, 11)))).isEqualTo(10_000);
  }

  @Test
  void aFilteredDimensionIsTakenToLieWhereItsFactsDo() {
    Plan twentyIds = filter(MID, compare(0, LESS, 21));
    assertThat(statistics.rows(join(INNER, BIG, twentyIds, on(1, 3)))).isEqualTo(200_000);
    Plan halfOfAll = filter(MID, compare(1, LESS, 51));
    assertThat(statistics.rows(join(INNER, BIG, halfOfAll, on(1, 3)))).isEqualTo(500_000);
  }

  @Test
  void semiAndOuterJoinsKeepWhatTheirKindKeeps() {
    Plan tenIds = filter(SMALL, compare(0, LESS, 11));
    assertThat(statistics.rows(join(SEMI, BIG, tenIds, on(1, 3)))).isEqualTo(100_000);
    assertThat(statistics.rows(join(LEFT, BIG, tenIds, on(1, 3)))).isEqualTo(1_000_000);
  }

  @Test
  void aTablesOtherColumnsAddNoGroupsToItsKey() {
    Plan star = join(INNER, BIG, SMALL, on(1, 3));
    assertThat(statistics.groups(star, List.of(column(3), column(4), column(5)))).isEqualTo(100);
    assertThat(statistics.groups(filter(BIG, is(1, 5)), List.of(column(1)))).isEqualTo(1);
  }

  @Test
  void groupsAreNoMoreThanTheKeysValuesOrTheRows() {
    assertThat(statistics.rows(groupBy(BIG, column(1)))).isEqualTo(100);
    assertThat(statistics.rows(groupBy(filter(BIG, is(1, 5)), column(0)))).isEqualTo(10_000);
  }

  @Test
  void distinctValuesAreTracedToTheirTable() {
    Plan plan = project(join(INNER, BIG, MID, on(2, 3)), column(4), column(2));
    assertThat(statistics.values(plan, column(0)))
        .isEqualTo(new ColumnValues(100, true, 10_000, new Table.Bounds(1L, 100L)));
    assertThat(statistics.values(plan, column(1)).known()).isFalse();
  }
}
