package io.cuboid.database.source;

import io.cuboid.columnar.scan.TableScan;
import io.cuboid.spi.plan.MistypedColumn;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.FileSummary;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An adapter's source under {@code aggregate_in_source 'false'} or {@code cache_seconds}. */
public final class ConfiguredSource implements Source {
  private final Source adapter;
  private final @Nullable RowCache cache;

  private ConfiguredSource(Source adapter, @Nullable RowCache cache) {
    this.adapter = adapter;
    this.cache = cache;
  }

  /** The adapter's source itself, unless one of the options changes what it is offered. */
  public static Source of(
      SourceDefinition definition, Function<SourceDefinition, Source> adapter, Path tempDirectory) {
    boolean aggregates = definition.flag(SourceDefinition.AGGREGATE_IN_SOURCE, true);
    int seconds = definition.count(SourceDefinition.CACHE_SECONDS, 0);
    long bytes = (long) definition.count(SourceDefinition.CACHE_MEGABYTES, 1024) << 20;
    Source source = adapter.apply(definition);
    if (seconds > 0) {
      return new ConfiguredSource(source, new RowCache(seconds, bytes, tempDirectory));
    }
    return aggregates ? source : new ConfiguredSource(source, null);
  }

  public static Source adapterOf(Source source) {
    return source instanceof ConfiguredSource configured ? configured.adapter : source;
  }

  /** Has a table loaded again at its next use, if its rows are cached. */
  public static void expire(Table table) {
    if (Source.of(table) instanceof ConfiguredSource source && source.cache != null) {
      source.cache.expire(table.qualifiedName());
    }
  }

  @Override
  public List<String> tableNames() {
    return adapter.tableNames();
  }

  @Override
  public Optional<SourceTable> table(String name) {
    return adapter.table(name).map(table -> new Offered(this, table));
  }

  @Override
  public Optional<FileSummary> file(String table) {
    return adapter.file(table);
  }

  @Override
  public ZoneId zone() {
    return adapter.zone();
  }

  @Override
  public boolean hasZone() {
    return adapter.hasZone();
  }

  @Override
  public PushdownResult offer(Plan plan) {
    if (cache != null) {
      return TableScan.takes(plan)
          ? new PushdownResult.Exact(cache.retrieval(forAdapter(plan)))
          : new PushdownResult.Declined("the source's rows are cached, under cache_seconds");
    }
    return plan.walk().anyMatch(Plan.Aggregate.class::isInstance)
        ? new PushdownResult.Declined("aggregate_in_source is false")
        : adapter.offer(forAdapter(plan));
  }

  @Override
  public Optional<SourceTable> nativeQuery(String query) {
    return adapter.nativeQuery(query);
  }

  @Override
  public PushdownResult offerAsEngine(Plan plan) {
    return adapter.offerAsEngine(plan);
  }

  @Override
  public void close() {
    try (adapter) {
      if (cache != null) {
        cache.close();
      }
    }
  }

  /** The plan over the adapters' own tables. */
  public static Plan forAdapter(Plan plan) {
    return plan.mapScans(
        scan ->
            scan.table() instanceof Offered offered
                ? new Plan.Scan(offered.table, scan.fields(), scan.hints())
                : scan);
  }

  /** An adapter's table, whose offers come here first. */
  private record Offered(Source source, Table table) implements SourceTable {
    @Override
    public String qualifiedName() {
      return table.qualifiedName();
    }

    @Override
    public List<Column> columns() {
      return table.columns();
    }

    @Override
    public Optional<String> whyText(int field) {
      return table.whyText(field);
    }

    @Override
    public boolean isUntyped(int field) {
      return table.isUntyped(field);
    }

    @Override
    public Optional<MistypedColumn> mistypedColumn(int field) {
      return table.mistypedColumn(field);
    }

    @Override
    public OptionalLong estimatedRows() {
      return table.estimatedRows();
    }

    @Override
    public OptionalLong estimatedDistinctValues(int field) {
      return table.estimatedDistinctValues(field);
    }

    @Override
    public Optional<Bounds> estimatedBounds(int field) {
      return table.estimatedBounds(field);
    }
  }
}
