package io.cuboid.planner.fact;

import static io.cuboid.planner.fact.TestFacts.FUNCTIONS;
import static io.cuboid.planner.fact.TestFacts.SALES;
import static io.cuboid.planner.fact.TestFacts.STORE;
import static io.cuboid.planner.fact.TestFacts.STORES;
import static io.cuboid.planner.fact.TestFacts.column;
import static io.cuboid.planner.fact.TestFacts.equal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.VectorBuilder;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which queries the check runs, given those that find the key 7 twice. */
class FanOutCheckTest {
  private static final Binder BINDER =
      new Binder(
          Catalog.EMPTY,
          Overlay.NONE,
          FUNCTIONS,
          expression -> {
            throw new UnsupportedOperationException();
          },
          new Binder.Options(Clock.systemUTC(), 1, Caller.NOBODY));

  /** The first table of each query that was run. */
  private final List<String> read = new ArrayList<>();

  private void join(Plan.Join.Kind kind, Plan table, Set<String> repeatedIn) {
    PlanningQueries queries =
        new PlanningQueries(
            BINDER,
            (plan, rows) -> {
              String name = plan.firstScan().table().qualifiedName();
              read.add(name);
              if (repeatedIn.contains(name)) {
                rows.accept(new Batch(List.of(vector(7), vector(2)), 1));
              }
            });
    StarJoin.Link link = new StarJoin.Link(kind, table, List.of(equal(STORE, column(3))));
    new FanOutCheck(queries).join("sales", SALES, new StarJoin(3, List.of(link), List.of()));
  }

  private static Vector vector(long value) {
    VectorBuilder builder = new VectorBuilder(Type.BIGINT, 1);
    builder.append(value);
    return builder.build();
  }

  @Test
  void uniqueKeysSpareTheFactFromBeingRead() {
    join(Plan.Join.Kind.LEFT, STORES, Set.of());
    assertThat(read).containsExactly("stores");
  }

  @Test
  void aSemiJoinOrATableGroupedByTheKeyNeedsNoQuery() {
    join(Plan.Join.Kind.SEMI, STORES, Set.of("stores", "sales"));
    join(
        Plan.Join.Kind.INNER,
        Plans.aggregate(STORES, List.of(column(0)), List.of()),
        Set.of("stores", "sales"));
    assertThat(read).isEmpty();
  }

  @Test
  void aRepeatedKeyIsAnErrorOnlyIfTheFactHasIt() {
    join(Plan.Join.Kind.INNER, STORES, Set.of("stores"));
    assertThat(read).containsExactly("stores", "sales");
    assertThatThrownBy(() -> join(Plan.Join.Kind.INNER, STORES, Set.of("stores", "sales")))
        .hasMessageContaining(
            "The join to stores would repeat rows of the fact 'sales': store = 7 matches 2 rows");
  }
}
