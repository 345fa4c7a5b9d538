package io.cuboid.planner.fact;

import static io.cuboid.planner.fact.TestFacts.AMOUNT;
import static io.cuboid.planner.fact.TestFacts.SALES;
import static io.cuboid.planner.fact.TestFacts.STORE;
import static io.cuboid.planner.fact.TestFacts.STORES;
import static io.cuboid.planner.fact.TestFacts.column;
import static io.cuboid.planner.fact.TestFacts.equal;
import static io.cuboid.planner.fact.TestFacts.snowflake;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

class StarJoinTest {
  private static List<String> tablesFor(Plan.Join.Kind kind, Expr value) {
    return snowflake(kind).prunedFor(List.of(value)).joinTo(SALES).joins().stream()
        .map(join -> join.right().firstScan().table().qualifiedName())
        .toList();
  }

  @Test
  void aLeftJoinIsMadeOnlyIfSomethingReadsItOrATableBeyondIt() {
    assertThat(tablesFor(Plan.Join.Kind.LEFT, AMOUNT)).isEmpty();
    assertThat(tablesFor(Plan.Join.Kind.LEFT, column(5))).containsExactly("stores");
    assertThat(tablesFor(Plan.Join.Kind.LEFT, column(7))).containsExactly("stores", "regions");
    assertThat(tablesFor(Plan.Join.Kind.INNER, AMOUNT)).containsExactly("stores", "regions");
  }

  @Test
  void aViewFindsTheStarAroundAScanOnEitherSideOfAJoin() {
    Plan joined =
        Plans.join(Plan.Join.Kind.RIGHT, STORES, SALES, List.of(equal(column(0), column(4))));
    Plan plan = Plans.project(joined, List.of(column(5), column(2)));
    List<StarJoinView> views = StarJoinView.onScans(plan, scan -> true);
    // The stores are on the side that the join pads with NULL, so no star has them as its center.
    assertThat(views).hasSize(1);
    assertThat(views.get(0).columns()).containsExactly(AMOUNT, column(5));
    assertThat(views.get(0).star().links())
        .containsExactly(
            new StarJoin.Link(Plan.Join.Kind.LEFT, STORES, List.of(equal(column(3), STORE))));
    assertThat(StarJoinView.onScans(new Plan.Limit(plan, 0, 1), scan -> true)).isEmpty();
  }
}
