package io.cuboid.tck.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.engine.Engine;
import io.cuboid.planner.Planner;
import io.cuboid.planner.PlanningData;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plans that sources are offered, over tables that have sizes but no rows. */
class PlanShapeTest {
  private static final Map<String, Long> SIZES =
      Map.of("big", 1_000_000L, "mid", 10_000L, "small", 100L);

  private final Shop shop = new Shop();
  private Engine engine;

  private record Sized(Source source, String qualifiedName, OptionalLong estimatedRows)
      implements SourceTable {
    @Override
    public List<Column> columns() {
      return List.of(
          new Column("id", Type.INTEGER, false),
          new Column("ref", Type.INTEGER),
          new Column("day", Type.DATE),
          new Column("note", Type.VARCHAR));
    }
  }

  /** Lists nothing, as a source that is slow to list would wish, and notes each look-up. */
  private static final class Shop implements Catalog, Source {
    final List<String> lookUps = new ArrayList<>();

    @Override
    public List<String> schemaNames() {
      throw new AssertionError("listed the schemas");
    }

    @Override
    public List<String> tableNames() {
      throw new AssertionError("listed the tables");
    }

    @Override
    public Optional<Source> schema(String name) {
      assertThat(name).isEqualTo("shop");
      return Optional.of(this);
    }

    @Override
    public List<String> searchPath() {
      return List.of("shop", "unreachable");
    }

    @Override
    public List<TableFunction> tableFunctions() {
      return List.of();
    }

    @Override
    public Optional<SourceTable> table(String name) {
      lookUps.add(name);
      return Optional.of(new Sized(this, name, OptionalLong.of(SIZES.get(name))));
    }

    @Override
    public PushdownResult offer(Plan plan) {
      throw new AssertionError("the planner makes no offers");
    }
  }

  @BeforeEach
  void start(@TempDir Path folder) {
    engine = new Engine(1 << 20, folder);
  }

  @AfterEach
  void stop() {
    engine.close();
  }

  private Planner planner() {
    return new Planner(
        shop,
        engine.functions(),
        engine.evaluator(),
        new Binder.Options(Clock.systemUTC(), 4096, Caller.NOBODY),
        PlanningData.NONE);
  }

  private PreparedQuery prepare(String sql) {
    return planner().prepare(Query.parse(sql));
  }

  private Plan plan(String sql) {
    return planner().plan(Query.parse(sql));
  }

  private static <T> List<T> all(Class<T> kind, Plan plan) {
    return plan.walk().filter(kind::isInstance).map(kind::cast).toList();
  }

  private static List<String> tables(Plan plan) {
    return all(Plan.Scan.class, plan).stream().map(scan -> scan.table().qualifiedName()).toList();
  }

  private static Expr day(Comparison comparison, String date) {
    return new Expr.Compare(
        comparison,
        new Expr.ColumnRef(1, Type.DATE),
        new Expr.Literal(LocalDate.parse(date), Type.DATE));
  }

  @Test
  void anAggregateStandsOnItsFilterAndReadsOnlyWhatItNeeds() {
    Plan.Aggregate aggregate =
        (Plan.Aggregate)
            plan(
                """
        SELECT year(day) * 100 + month(day) AS m, sum(ref), count(id) FROM big
        WHERE day BETWEEN timestamp('2002-01-01 00:00:00') AND timestamp('2020-12-31 23:59:59')
        GROUP BY 1
        """);
    Plan.Filter filter = (Plan.Filter) aggregate.input();
    assertThat(aggregate.names()).containsExactly("m", "sum(ref)", "count(id)");
    assertThat(aggregate.calls().get(1).arguments()).isEmpty();
    assertThat(((Plan.Scan) filter.input()).fields()).containsExactly(1, 2);
    assertThat(filter.condition().conjuncts())
        .containsExactly(
            day(Comparison.GREATER_OR_EQUAL, "2002-01-01"),
            day(Comparison.LESS_OR_EQUAL, "2020-12-31"));
  }

  @Test
  void hintsReachTheirTablesAndUnknownOnesWarn() {
    PreparedQuery query =
        prepare(
            """
        SELECT /*+ no_pushdown */ 1
        FROM /*+ external*/ /*+parallel (2) */ big, small s /*+ parallel(3), externl parallel(0) */
        """);
    assertThat(all(Plan.Scan.class, query.plan(planner(), List.of(), 0)))
        .map(Plan.Scan::hints)
        .containsExactly(
            new Hints(true, OptionalInt.of(2), true, false),
            new Hints(false, OptionalInt.of(3), true, false));
    assertThat(query.warnings())
        .satisfiesExactly(
            unknown -> assertThat(unknown).contains("'externl'; did you mean 'external'"),
            unusable -> assertThat(unusable).contains("parallel(0)"));
  }

  @Test
  void joinsFollowTheirConditionsWithTheSmallerInputOnTheRight() {
    Plan plan =
        plan(
            "SELECT big.note FROM small, big, mid WHERE big.ref = mid.id AND mid.ref = small.id AND small.note = 'x'");
    assertThat(tables(plan)).containsExactly("big", "mid", "small");
    assertThat(all(Plan.Join.class, plan)).hasSize(2).allMatch(join -> join.keys().size() == 1);
    assertThat(all(Plan.Filter.class, plan))
        .singleElement()
        .matches(filter -> filter.input() instanceof Plan.Scan);
  }

  @Test
  void anOuterJoinTurnsRoundOrBecomesInner() {
    String join = "SELECT 1 FROM small LEFT JOIN big ON big.ref = small.id";
    assertThat(tables(plan(join))).containsExactly("big", "small");
    assertThat(all(Plan.Join.class, plan(join)).get(0).kind()).isEqualTo(Plan.Join.Kind.RIGHT);
    assertThat(all(Plan.Join.class, plan(join + " WHERE big.id > 0")).get(0).kind())
        .isEqualTo(Plan.Join.Kind.INNER);
  }

  @Test
  void aConditionInEveryBranchOfAnOrIsAKey() {
    Plan plan =
        plan(
            """
        SELECT 1 FROM big, small
        WHERE (big.ref = small.id AND big.note = 'a' AND small.note = 'b')
           OR (big.ref = small.id AND big.note = 'c' AND small.note = 'd')
        """);
    assertThat(all(Plan.Join.class, plan).get(0).keys()).hasSize(1);
    assertThat(all(Plan.Filter.class, plan))
        .hasSize(2)
        .allMatch(filter -> filter.condition() instanceof Expr.In);
  }

  @Test
  void theUsualCorrelatedSubqueriesAreOneHashJoinEach() {
    Plan plan =
        plan(
            """
        SELECT id FROM big b
        WHERE EXISTS (SELECT 1 FROM mid WHERE mid.ref = b.ref AND mid.id <> b.id)
          AND id > (SELECT avg(id) FROM small WHERE small.ref = b.ref)
        """);
    assertThat(tables(plan)).containsExactlyInAnyOrder("big", "mid", "small");
    assertThat(all(Plan.Join.class, plan)).hasSize(2).allMatch(join -> join.keys().size() == 1);
  }

  @Test
  void anInSubqueryFiltersItsTableBeforeTheJoin() {
    Plan plan =
        plan("SELECT 1 FROM big, mid WHERE big.ref = mid.id AND mid.ref IN (SELECT id FROM small)");
    assertThat(all(Plan.Join.class, plan))
        .map(Plan.Join::kind)
        .containsExactly(Plan.Join.Kind.INNER, Plan.Join.Kind.SEMI);
  }

  @Test
  void newArgumentsNeedNoSecondBinding() {
    PreparedQuery query = prepare("SELECT ref FROM big WHERE day >= ? LIMIT ?");
    assertThat(query.parameters()).containsExactly(Type.DATE, Type.BIGINT);
    for (long count = 1; count < 3; count++) {
      String date = "2024-01-0" + count;
      Plan plan =
          query.plan(
              planner(),
              List.of(new Expr.Literal(date, Type.VARCHAR), new Expr.Literal(count, Type.INTEGER)),
              0);
      assertThat(all(Plan.Limit.class, plan).get(0).count()).isEqualTo(count);
      assertThat(all(Plan.Filter.class, plan).get(0).condition())
          .isEqualTo(day(Comparison.GREATER_OR_EQUAL, date));
    }
    assertThat(query.bindings()).isOne();
    // Preparing and each execution look the table up once, each in its own catalog.
    assertThat(shop.lookUps).containsExactly("big", "big", "big");
  }
}
