package io.cuboid.server.postgres.catalog;

import io.cuboid.database.session.Metadata;
import io.cuboid.database.session.ProtocolExtension;
import io.cuboid.planner.parser.PostgresForm;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.function.SessionFunction;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;

/** The schema {@code pg_catalog} as one statement sees it. */
public final class PgCatalog implements Source {
  static final String NAME = "pg_catalog";

  private static final List<String> KEYWORDS =
      List.of("asof", "ilike", "limit", "offset", "pivot", "qualify", "unpivot");

  /**
   * Row estimates, of which only the order counts. A join reads the smaller side first and sends
   * its keys to the larger, so a query about one table neither reaches every source nor reads every
   * file.
   */
  private static final Map<String, Long> SIZES =
      Map.of("pg_attribute", 1L << 30, "pg_class", 1L << 15);

  private final VisibleObjects objects;
  private final ConnectionInfo connections;

  private PgCatalog(VisibleObjects objects, ConnectionInfo connections) {
    this.objects = objects;
    this.connections = connections;
  }

  public static ProtocolExtension of(Metadata metadata, Oids oids, ConnectionInfo connections) {
    PgCatalog catalog = new PgCatalog(new VisibleObjects(metadata, oids), connections);
    List<SessionFunction> functions = new ArrayList<>(ArrayFunctions.ALL);
    functions.addAll(new CatalogFunctions(catalog.objects, connections).all());
    return new ProtocolExtension(NAME, catalog, functions);
  }

  VisibleObjects objects() {
    return objects;
  }

  ConnectionInfo connections() {
    return connections;
  }

  @Override
  public List<String> tableNames() {
    return CatalogTables.names();
  }

  @Override
  public Optional<SourceTable> table(String name) {
    return CatalogTables.named(name).map(layout -> new CatalogTable(this, layout));
  }

  @Override
  public List<TableFunction> tableFunctions() {
    CatalogTableSpec keywords =
        CatalogTableSpec.of("pg_get_keywords", "word catcode=R catdesc=reserved")
            .holding(catalog -> KEYWORDS.stream().map(word -> Map.of("word", word)));
    return List.of(
        new Generator(this, "generate_series", List.of("start", "stop"), PgCatalog::series),
        new Generator(
            this,
            PostgresForm.POSITIONS,
            List.of(),
            none -> series(1, ArrayFunctions.MOST_UNNESTED)),
        new Generator(this, keywords.name(), List.of(), none -> keywords));
  }

  private static CatalogTableSpec series(Map<String, String> arguments) {
    try {
      return series(Long.parseLong(arguments.get("start")), Long.parseLong(arguments.get("stop")));
    } catch (NumberFormatException e) {
      throw SqlState.BAD_ARGUMENT.error("generate_series takes two whole numbers", e);
    }
  }

  private static CatalogTableSpec series(long start, long stop) {
    String name = "generate_series";
    return new CatalogTableSpec(
        name,
        List.of(new Column(name, Type.BIGINT, false)),
        List.of(start),
        "",
        (catalog, wanted) -> LongStream.rangeClosed(start, stop).mapToObj(n -> Map.of(name, n)));
  }

  @Override
  public PushdownResult offer(Plan plan) {
    return scan(plan)
        .<PushdownResult>map(PushdownResult.Exact::new)
        .orElseGet(
            () ->
                new PushdownResult.Declined("the catalog tests only the number of a row's parent"));
  }

  private Optional<CatalogScan> scan(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      CatalogTableSpec layout = ((CatalogTable) scan.table()).layout();
      return Optional.of(new CatalogScan(this, layout, scan, List.of()));
    }
    return plan instanceof Plan.Filter filter
        ? scan(filter.input()).flatMap(input -> input.where(filter.condition()))
        : Optional.empty();
  }

  private record CatalogTable(PgCatalog source, CatalogTableSpec layout) implements SourceTable {
    @Override
    public String qualifiedName() {
      return NAME + "." + layout.name();
    }

    @Override
    public List<Column> columns() {
      return layout.columns();
    }

    @Override
    public OptionalLong estimatedRows() {
      return OptionalLong.of(SIZES.getOrDefault(layout.name(), 16L));
    }
  }

  private record Generator(
      PgCatalog source,
      String name,
      List<String> parameters,
      Function<Map<String, String>, CatalogTableSpec> layout)
      implements TableFunction {
    @Override
    public SourceTable call(Map<String, String> arguments) {
      return new CatalogTable(source, layout.apply(arguments));
    }
  }
}
