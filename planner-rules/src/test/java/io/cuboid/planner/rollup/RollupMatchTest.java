package io.cuboid.planner.rollup;

import static io.cuboid.planner.fact.TestFacts.AMOUNT;
import static io.cuboid.planner.fact.TestFacts.DAY;
import static io.cuboid.planner.fact.TestFacts.FACT;
import static io.cuboid.planner.fact.TestFacts.FUNCTIONS;
import static io.cuboid.planner.fact.TestFacts.STORE;
import static io.cuboid.planner.fact.TestFacts.aggregate;
import static io.cuboid.planner.fact.TestFacts.call;
import static io.cuboid.planner.fact.TestFacts.compare;
import static io.cuboid.planner.fact.TestFacts.equal;
import static io.cuboid.planner.fact.TestFacts.table;
import static io.cuboid.planner.fact.TestFacts.text;
import static io.cuboid.planner.fact.TestFacts.truncated;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.fact.AggregateRequest;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RollupMatchTest {
  private static final AggregateCall SUM = aggregate("sum", AMOUNT);
  private static final AggregateCall AMOUNTS =
      new AggregateCall(
          FunctionMetadata.COUNT, List.of(AMOUNT), true, Expr.Literal.TRUE, List.of(), Type.BIGINT);

  /** Set 0 is by month and store, set 1 by month, and set 2 by store. */
  static final SummaryTable SUMMARY =
      new SummaryTable(
          FACT,
          new TreeMap<>(Map.of(0, List.of(0, 1), 1, List.of(0), 2, List.of(1))),
          List.of(truncated("month"), STORE),
          List.of(aggregate("count"), SUM, aggregate("count", AMOUNT), AMOUNTS));

  static final Table STORED = table("summary", SUMMARY.columns());

  private static AggregateRequest request(List<Expr> keys, AggregateCall call) {
    return AggregateRequest.of(FACT, keys, List.of(call), Hints.NONE);
  }

  private static Optional<RollupMatch> match(AggregateRequest request) {
    Map<Integer, Long> rows = Map.of(0, 1200L, 1, 12L, 2, 100L);
    return RollupMatch.of(
        request, new RollupCatalog.StoredSummary(SUMMARY, STORED, rows), FUNCTIONS);
  }

  private static Optional<Integer> set(AggregateRequest request) {
    return match(request).map(RollupMatch::set);
  }

  @Test
  void theSmallestSetWithTheKeysAndFilteredColumnsAnswers() {
    assertThat(set(request(List.of(), SUM))).hasValue(1);
    assertThat(set(request(List.of(STORE), SUM))).hasValue(2);
    assertThat(
            set(
                request(List.of(STORE), SUM)
                    .where(List.of(compare(DAY, Comparison.LESS, "2024-03-01")))))
        .hasValue(0);
    assertThat(set(request(List.of(), SUM.where(List.of(equal(STORE, Literals.bigint(7)))))))
        .hasValue(2);
  }

  @Test
  void nothingAnswersWhatNeedsFinerRows() {
    assertThat(set(request(List.of(DAY), SUM))).isEmpty();
    assertThat(
            set(
                request(List.of(), SUM)
                    .where(List.of(compare(DAY, Comparison.LESS, "2024-03-02")))))
        .isEmpty();
    assertThat(set(request(List.of(), SUM.where(List.of(equal(AMOUNT, Literals.bigint(7)))))))
        .isEmpty();
    assertThat(set(request(List.of(), aggregate("median", AMOUNT)))).isEmpty();
    assertThat(set(request(List.of(), aggregate("max", AMOUNT)))).isEmpty();
  }

  @Test
  void aKeyIsAggregatedOnlyWhereItsNumberOfRowsDoesNotMatter() {
    assertThat(set(request(List.of(), aggregate("max", STORE)))).hasValue(2);
    assertThat(set(request(List.of(), aggregate("sum", STORE)))).isEmpty();
  }

  @Test
  void anAverageComesFromSumsAndCountsAndADistinctCountFromBitmaps() {
    AggregateRequest request =
        AggregateRequest.of(
            FACT,
            List.of(call("year", DAY)),
            List.of(
                new AggregateCall(FunctionMetadata.of("avg"), List.of(AMOUNT), Type.DOUBLE),
                AMOUNTS),
            Hints.NONE);
    assertThat(
            text(match(request).orElseThrow().answer(request, (rows, star) -> star.joinTo(rows))))
        .isEqualTo(
            """
            Project value, CAST(sum AS DOUBLE) / coalesce(sum, 0) AS value, $bitmap_count
              Aggregate sum(sum2) AS sum, sum(count3) AS sum, $bitmap_count(bitmap4) AS $bitmap_count by year(key1) AS value
                Filter set = 1
                  Scan summary (set, key1, key2, count1, sum2, count3, bitmap4)
            """);
  }
}
