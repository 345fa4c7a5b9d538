package io.cuboid.planner.optimizer;

import static io.cuboid.planner.optimizer.TestPlans.BIG;
import static io.cuboid.planner.optimizer.TestPlans.MID;
import static io.cuboid.planner.optimizer.TestPlans.RANDOM;
import static io.cuboid.planner.optimizer.TestPlans.SIMPLIFIER;
import static io.cuboid.planner.optimizer.TestPlans.SMALL;
import static io.cuboid.planner.optimizer.TestPlans.assertRewrites;
import static io.cuboid.planner.optimizer.TestPlans.column;
import static io.cuboid.planner.optimizer.TestPlans.count;
import static io.cuboid.planner.optimizer.TestPlans.f;
import static io.cuboid.planner.optimizer.TestPlans.filter;
import static io.cuboid.planner.optimizer.TestPlans.groupBy;
import static io.cuboid.planner.optimizer.TestPlans.is;
import static io.cuboid.planner.optimizer.TestPlans.join;
import static io.cuboid.planner.optimizer.TestPlans.on;
import static io.cuboid.planner.optimizer.TestPlans.project;
import static io.cuboid.planner.optimizer.TestPlans.text;
import static io.cuboid.spi.plan.Plan.Join.Kind.INNER;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.SharedPlans;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ShareSubplansTest {
  private final Statistics statistics = new StatisticsEstimator();
  private final Rule rules = Optimizer.rules(SIMPLIFIER, statistics);
  private final Rule rule = new ShareSubplans(rules, statistics);

  /** A table whose source takes any plan. */
  private record ServerTable(Table table) implements SourceTable, Source {
    @Override
    public String qualifiedName() {
      return table.qualifiedName();
    }

    @Override
    public List<Column> columns() {
      return table.columns();
    }

    @Override
    public OptionalLong estimatedRows() {
      return table.estimatedRows();
    }

    @Override
    public Source source() {
      return this;
    }

    @Override
    public List<String> tableNames() {
      return List.of();
    }

    @Override
    public Optional<SourceTable> table(String name) {
      return Optional.empty();
    }

    @Override
    public PushdownResult offer(Plan plan) {
      return new PushdownResult.Exact(
          new ScanHandle() {
            @Override
            public List<String> describe() {
              return List.of();
            }

            @Override
            public Splits open(ScanContext context) {
              throw new AssertionError("Planning reads no rows");
            }
          });
    }
  }

  private static Plan onServer(long rows) {
    return new Plan.Scan(new ServerTable(new TestPlans.Sized("remote", rows)), Hints.NONE);
  }

  private static Plan shared(Plan query) {
    return new Plan.Shared(1, "w", query);
  }

  private static Plan union(Plan first, Plan second) {
    return new Plan.UnionAll(List.of(first, second));
  }

  private static Plan twice(Plan plan) {
    return union(plan, plan);
  }

  private List<Plan.Shared> sharedIn(Plan plan) {
    return rule.apply(plan)
        .walk()
        .filter(Plan.Shared.class::isInstance)
        .map(Plan.Shared.class::cast)
        .distinct()
        .toList();
  }

  private void assertShared(Plan plan) {
    assertThat(sharedIn(plan)).hasSize(1);
  }

  private void assertInlined(Plan plan) {
    assertThat(text(rule.apply(plan))).isEqualTo(text(rules.apply(SharedPlans.inlineAll(plan))));
  }

  @Test
  void anAggregationIsSharedWithTheRowsAndColumnsOfAllItsReaders() {
    Plan totals = shared(groupBy(BIG, column(1), count(), count(column(2)), count(f(column(2)))));
    assertRewrites(
        rule,
        union(
            project(filter(totals, is(0, 1), is(1, 7)), column(1)),
            project(filter(totals, is(0, 2)), column(2))),
        """
        Union all
          Project count
            Filter b_kind = 1 AND count = 7
              Project b_kind, count
                Shared w (b_kind, count, count)
                  Filter (b_kind = 1 AND count = 7) OR b_kind = 2
                    Aggregate count(*) AS count, count(b_amount) AS count by b_kind
                      Filter b_kind IN (1, 2)
                        Scan big (b_kind, b_amount)
          Project count
            Filter b_kind = 2
              Project b_kind, count
                Shared w (b_kind, count, count)
                  the same rows as above
        """);
  }

  @Test
  void aPlainQueryAndOneThatIsReadOnceAreInlined() {
    assertInlined(twice(shared(filter(BIG, is(1, 5)))));
    assertInlined(shared(project(BIG, RANDOM)));
  }

  @Test
  void aLargeJoinIsStreamedTwiceButASmallOneIsShared() {
    assertInlined(twice(shared(join(INNER, BIG, SMALL, on(1, 3)))));
    assertShared(twice(shared(join(INNER, SMALL, SMALL, on(0, 3)))));
    assertInlined(twice(shared(join(INNER, MID, MID))));
  }

  @Test
  void filtersThatCannotBeCombinedKeepItInlined() {
    Plan star = join(INNER, join(INNER, BIG, SMALL, on(1, 3)), MID, on(2, 6));
    Plan totals = shared(Plans.aggregate(star, List.of(column(4), column(7)), List.of(count())));
    assertInlined(union(filter(totals, is(0, 1)), filter(totals, is(1, 1))));
    assertShared(union(filter(totals, is(0, 1)), totals));
  }

  @Test
  void joinsThatFilterEveryReaderKeepItInlined() {
    Plan totals = shared(groupBy(BIG, column(0), count()));
    Plan ofFew = project(join(INNER, totals, SMALL, on(0, 2)), column(0), column(1));
    assertInlined(twice(ofFew));
    assertShared(union(ofFew, totals));
  }

  @Test
  void limitsOnEveryReaderKeepItInlined() {
    Plan pairs = shared(join(INNER, BIG, BIG, on(0, 3)));
    assertInlined(twice(new Plan.Limit(pairs, 0, 5)));
    assertShared(twice(pairs));
  }

  @Test
  void aServerIsLeftTheWorkThatItCouldDoAboveTheQuery() {
    Plan big = shared(groupBy(onServer(1_000_000), column(0), count()));
    assertInlined(twice(big));
    assertShared(twice(big.hinted(Hints.NO_PUSHDOWN)));
    Plan small = shared(groupBy(onServer(100), column(0), count()));
    assertShared(twice(small));
    assertInlined(join(INNER, small, small, on(0, 2)));
  }

  @Test
  void aValueThatCanFailIsNotComputedForMoreRows() {
    Plan values = shared(groupBy(SMALL, column(1), count(f(column(2)))));
    assertInlined(union(project(values, column(0)), project(filter(values, is(0, 1)), column(1))));
    assertShared(union(project(values, column(1)), project(filter(values, is(0, 1)), column(1))));
  }

  @Test
  void aRandomQueryIsSharedForAsManyRowsAsAreRead() {
    Plan random = shared(project(BIG, RANDOM));
    assertRewrites(
        rule,
        union(new Plan.Limit(random, 0, 5), new Plan.Limit(random, 4, 3)),
        """
        Union all
          Limit 5
            Shared w (value)
              Limit 7
                Project random() AS value
                  Scan big ()
          Limit 3 offset 4
            Shared w (value)
              the same rows as above
        """);
  }

  @Test
  void whereTheRestIsInlinedItsLimitStaysShared() {
    Plan pairs = shared(join(INNER, BIG, new Plan.Limit(SMALL, 0, 50), on(1, 3)));
    assertThat(sharedIn(twice(pairs)))
        .singleElement()
        .matches(node -> node.input() instanceof Plan.Limit);
  }

  @Test
  void twoEqualRandomQueriesStayApart() {
    Plan random = project(SMALL, RANDOM);
    assertThat(sharedIn(union(twice(shared(random)), twice(new Plan.Shared(2, "w", random)))))
        .hasSize(2);
    Plan pairs = shared(join(INNER, join(INNER, BIG, random), random));
    assertThat(sharedIn(twice(pairs))).hasSize(2);
  }

  @Test
  void mentionsWithOneIdButDifferentInputsStayApart() {
    Plan few = shared(new Plan.Limit(BIG, 0, 1));
    Plan more = shared(new Plan.Limit(BIG, 0, 2));
    assertInlined(union(few, more));
  }

  @Test
  void aHintGivesAMentionNoRowsOfItsOwn() {
    Plan few = shared(new Plan.Limit(BIG, 0, 1));
    assertShared(union(few, few.hinted(Hints.NO_PUSHDOWN)));
  }

  @Test
  void eachQueryOfAChainIsComputedOnce() {
    Plan query = project(SMALL, column(1));
    for (int id = 0; id < 10; id++) {
      query = new Plan.Shared(id, "w", groupBy(twice(query), column(0)));
    }
    assertThat(sharedIn(twice(query))).hasSize(10);
  }
}
