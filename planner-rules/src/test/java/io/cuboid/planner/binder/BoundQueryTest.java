package io.cuboid.planner.binder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.engine.Engine;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.catalog.Guard;
import io.cuboid.planner.catalog.Model;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a bound query serves another execution, and when it must be bound again. */
class BoundQueryTest {
  private static final Column ID = new Column("id", Type.INTEGER);
  private static final Column DAY = new Column("day", Type.DATE);

  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, Query> views = new HashMap<>();
  private Guard guard = Guard.NONE;
  private Clock clock = Clock.fixed(Instant.parse("2024-03-01T12:00:00Z"), ZoneOffset.UTC);
  private Caller caller = Caller.NOBODY;
  private Engine engine;

  private record Version(String qualifiedName, List<Column> columns) implements Model {
    @Override
    public void requireAllFacts() {}
  }

  private final Catalog catalog =
      new Catalog() {
        @Override
        public List<String> schemaNames() {
          return List.of("main");
        }

        @Override
        public Optional<Source> schema(String name) {
          return Optional.empty();
        }

        @Override
        public List<String> searchPath() {
          return schemaNames();
        }

        @Override
        public Optional<Table> model(String schema, String name) {
          return Optional.ofNullable(tables.get(name));
        }

        @Override
        public Optional<Query> view(String schema, String name) {
          return Optional.ofNullable(views.get(name));
        }

        @Override
        public Guard guard() {
          return guard;
        }

        @Override
        public List<TableFunction> tableFunctions() {
          return List.of();
        }
      };

  @BeforeEach
  void start(@TempDir Path folder) {
    engine = new Engine(1 << 20, folder);
    tables.put("t", new Version("first", List.of(ID, DAY)));
  }

  @AfterEach
  void stop() {
    engine.close();
  }

  /** Each statement has a binder of its own. */
  private Binder binder() {
    Binder.Options options = new Binder.Options(clock, 16, caller);
    return new Binder(catalog, Overlay.NONE, engine.functions(), engine.evaluator(), options);
  }

  private BoundQuery bind(String sql) {
    return binder().bind(Query.parse(sql), null);
  }

  private Plan run(BoundQuery query, Expr.Literal... arguments) {
    return query.instantiate(binder(), List.of(arguments));
  }

  private static Expr.Literal text(String value) {
    return new Expr.Literal(value, Type.VARCHAR);
  }

  private static List<Object> constants(Plan plan) {
    return plan.walk()
        .flatMap(node -> Plans.expressions(node).stream())
        .flatMap(Expr::walk)
        .flatMap(
            node ->
                node instanceof Expr.Literal literal
                    ? Stream.ofNullable(literal.value())
                    : Stream.empty())
        .toList();
  }

  @Test
  void newArgumentsGiveThePlanOfTheirLiteralsWithoutBindingAgain() {
    String sql = "SELECT id, count(*) FROM t WHERE day >= %s AND id + %s > 3 GROUP BY id LIMIT %s";
    BoundQuery query = bind(sql.formatted("?", "?", "?"));
    assertThat(run(query, text("2024-01-01"), Literals.integer(1), Literals.integer(5)))
        .isEqualTo(run(bind(sql.formatted("'2024-01-01'", "1", "5"))));
    assertThat(run(query, text("2025-06-30"), Literals.bigint(1L << 40), Literals.integer(7)))
        .isEqualTo(run(bind(sql.formatted("'2025-06-30'", 1L << 40, "7"))));
    assertThat(query.bindings()).isOne();
  }

  @Test
  void theResultsTypesFollowTheArguments() {
    BoundQuery query = bind("SELECT ?");
    assertThat(run(query, Literals.integer(1)).types()).containsExactly(Type.INTEGER);
    assertThat(run(query, text("a")).types()).containsExactly(Type.VARCHAR);
    assertThat(query.bindings()).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(id * %s) AS s FROM t",
        "SELECT x + 1 FROM (SELECT %s AS x) ORDER BY 1",
        "SELECT id + %s AS x, (SELECT count(*) FROM t u WHERE u.id = x) FROM t",
        "SELECT typeof((SELECT %s AS x)) AS name",
        "SELECT * FROM (VALUES (%s), (2))",
        "SELECT id FROM t UNION SELECT %s AS x"
      })
  void anArgumentThatChangesAColumnsTypeBindsAgainOnce(String sql) {
    BoundQuery query = bind(sql.formatted("?"));
    run(query, Literals.integer(1));
    int before = query.bindings();
    for (double value : new double[] {1.5, 2.5}) {
      assertThat(run(query, new Expr.Literal(value, Type.DOUBLE)))
          .isEqualTo(run(bind(sql.formatted(value + "e0"))));
    }
    assertThat(query.bindings()).isEqualTo(before + 1);
  }

  @Test
  void eachExecutionReadsTheCurrentTableClockAndUser() {
    BoundQuery query = bind("SELECT current_date + 1, upper(current_user) FROM t");
    tables.put("t", new Version("second", List.of(ID, DAY)));
    clock = Clock.offset(clock, Duration.ofDays(10));
    caller = new Caller("kim", Map.of());
    Plan plan = run(query);
    assertThat(plan.firstScan().table().qualifiedName()).isEqualTo("second");
    assertThat(constants(plan)).containsExactly(LocalDate.of(2024, 3, 12), "KIM");
    assertThat(query.bindings()).isOne();
  }

  @Test
  void newColumnsOrANewViewBindAgain() {
    views.put("v", Query.parse("SELECT * FROM t"));
    BoundQuery query = bind("SELECT * FROM v");
    tables.put("t", new Version("second", List.of(DAY, ID)));
    assertThat(Plans.names(run(query))).containsExactly("day", "id");
    views.put("v", Query.parse("SELECT day, id FROM t WHERE id = 7"));
    assertThat(constants(run(query))).containsExactly(7L);
    run(query);
    assertThat(query.bindings()).isEqualTo(3);
  }

  @Test
  void eachExecutionPassesTheCurrentGuard() {
    views.put("v", Query.parse("SELECT id FROM t"));
    BoundQuery query = bind("SELECT * FROM v");
    guard =
        new Guard() {
          @Override
          public Plan rows(String schema, String name, Plan.Scan scan) {
            return new Plan.Filter(scan, Expr.Literal.FALSE);
          }
        };
    assertThat(constants(run(query))).containsExactly(false);
    guard =
        new Guard() {
          @Override
          public void admit(List<String> names) {
            throw SqlState.DENIED.error("Not " + names);
          }
        };
    assertThatThrownBy(() -> run(query)).hasMessage("Line 1, column 15: Not [v]");
  }

  @Test
  void anArgumentsErrorNamesItsPlaceAndLeavesTheQueryUsable() {
    BoundQuery query = bind("SELECT id FROM t LIMIT ?");
    assertThatThrownBy(() -> run(query, Literals.integer(-1)))
        .hasMessage("Line 1, column 24: LIMIT and OFFSET cannot be negative");
    assertThat(run(query, Literals.integer(2)).walk()).anyMatch(Plan.Limit.class::isInstance);
  }

  @Test
  void onlyUncorrelatedQueriesThatAreMentionedTwiceAreShared() {
    views.put("v", Query.parse("SELECT id FROM t"));
    String sql =
        """
        WITH once AS (SELECT 1), twice AS (SELECT id FROM v)
        SELECT (WITH own AS (SELECT id FROM t WHERE t.id = a.id) SELECT count(*) FROM own, own b)
        FROM once, twice a, twice c, v
        """;
    List<Plan.Shared> shared =
        run(bind(sql))
            .walk()
            .filter(Plan.Shared.class::isInstance)
            .map(Plan.Shared.class::cast)
            .distinct()
            .toList();
    assertThat(shared).map(Plan.Shared::name).containsExactlyInAnyOrder("twice", "v");
  }
}
