package io.cuboid.planner.rollup;

import static io.cuboid.planner.fact.TestFacts.DAY;
import static io.cuboid.planner.fact.TestFacts.FUNCTIONS;
import static io.cuboid.planner.fact.TestFacts.compare;
import static io.cuboid.planner.fact.TestFacts.text;
import static io.cuboid.planner.rollup.RollupMatchTest.STORED;
import static io.cuboid.planner.rollup.RollupMatchTest.SUMMARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

class SummaryReaggregationTest {
  private final SummaryReaggregation reaggregation = new SummaryReaggregation(SUMMARY, FUNCTIONS);

  @Test
  void aRangeIsRefreshedOnlyInSetsWhoseRowsItDoesNotSplit() {
    assertThat(
            reaggregation.setsAlignedWith(compare(DAY, Comparison.GREATER_OR_EQUAL, "2024-03-01")))
        .containsExactly(0, 1);
    assertThat(reaggregation.setsAlignedWith(compare(DAY, Comparison.GREATER, "2024-03-01")))
        .isEmpty();
  }

  @Test
  void theOtherSetsComeFromOneThatHasAllTheirKeys() {
    assertThat(reaggregation.finer(2, List.of(1, 0))).hasValue(0);
    assertThat(reaggregation.finer(2, List.of(1))).isEmpty();
    Plan derived = reaggregation.derived(STORED, 0, List.of(2));
    assertThat(derived.types()).isEqualTo(new Plan.Scan(STORED, Hints.NONE).types());
    assertThat(text(derived))
        .isEqualTo(
            """
            Project elt(grouping_set + 1, 2) AS value, value, key2, sum, sum, sum, $bitmap
              Filter sum > 0
                Aggregate sum(count1) AS sum, sum(sum2) AS sum, sum(count3) AS sum, $bitmap(bitmap4) AS $bitmap by NULL AS value, key2 in 1 grouping sets
                  Filter set IN (0)
                    Scan summary (set, key1, key2, count1, sum2, count3, bitmap4)
            """);
  }
}
