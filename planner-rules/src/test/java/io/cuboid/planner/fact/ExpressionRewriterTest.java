package io.cuboid.planner.fact;

import static io.cuboid.planner.fact.TestFacts.DAY;
import static io.cuboid.planner.fact.TestFacts.STORE;
import static io.cuboid.planner.fact.TestFacts.call;
import static io.cuboid.planner.fact.TestFacts.column;
import static io.cuboid.planner.fact.TestFacts.compare;
import static io.cuboid.planner.fact.TestFacts.equal;
import static io.cuboid.planner.fact.TestFacts.truncated;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionRewriterTest {
  private static final Expr KEY = new Expr.ColumnRef(0, Type.DATE);

  private static ExpressionRewriter by(String grain) {
    return new ExpressionRewriter(3, 1, Map.of(truncated(grain), KEY));
  }

  @ParameterizedTest
  @CsvSource({
    "month, year, true",
    "month, monthname, true",
    "month, day, false",
    "month, week, false",
    "week, isoyear, true",
    "week, year, false",
    "day, week, true",
    "quarter, month, false"
  })
  void aDateFunctionNeedsAKeyWithinWhichItIsConstant(
      String grain, String function, boolean covered) {
    assertThat(by(grain).covers(call(function, DAY))).isEqualTo(covered);
  }

  @Test
  void aComparisonIsCoveredExactlyWhenNoUnitHasDaysOnBothSides() {
    LocalDate first = LocalDate.of(2023, 12, 20);
    for (TimeGrain grain :
        List.of(TimeGrain.WEEK, TimeGrain.MONTH, TimeGrain.QUARTER, TimeGrain.YEAR)) {
      for (Comparison comparison :
          List.of(
              Comparison.LESS,
              Comparison.LESS_OR_EQUAL,
              Comparison.GREATER,
              Comparison.GREATER_OR_EQUAL)) {
        for (LocalDate bound : first.datesUntil(first.plusDays(110)).toList()) {
          boolean keyAgrees =
              bound
                  .minusDays(1)
                  .datesUntil(bound.plusDays(2))
                  .allMatch(
                      day ->
                          comparison.holds(day.compareTo(bound))
                              == comparison.holds(grain.start(day).compareTo(bound)));
          assertThat(by(grain.toString()).covers(compare(DAY, comparison, bound.toString())))
              .as("%s %s by %s", comparison, bound, grain)
              .isEqualTo(keyAgrees);
        }
      }
    }
  }

  @Test
  void theKeyTakesTheDaysPlaceAndJoinedColumnsFollowTheSummary() {
    assertThat(by("month").apply(equal(call("year", DAY), column(4))))
        .isEqualTo(equal(call("year", KEY), column(2)));
    assertThat(by("month").covers(equal(call("year", DAY), STORE))).isFalse();
  }
}
