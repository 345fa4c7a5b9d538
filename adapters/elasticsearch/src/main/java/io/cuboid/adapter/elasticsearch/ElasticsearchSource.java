package io.cuboid.adapter.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.PushdownRequest;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Names;
import java.net.URLEncoder;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A cluster. Its indices, aliases and data streams are tables, and so is any pattern of them. */
final class ElasticsearchSource implements Source {
  /** Leaves out date math and other clusters, whose mappings this cluster does not report. */
  private static final Pattern INDEX_PATTERN = Pattern.compile("[^:<>/?\\s]*\\*[^:<>/?\\s]*");

  private final String name;
  private final ZoneId zone;
  private final ClusterClient cluster;

  ElasticsearchSource(SourceDefinition definition) {
    name = definition.name();
    zone = definition.zone().normalized();
    cluster = new ClusterClient(definition);
  }

  @Override
  public List<String> tableNames() {
    JsonNode reply = cluster.lookUp("/_resolve/index/*");
    return Stream.of("indices", "aliases", "data_streams")
        .flatMap(kind -> reply.path(kind).valueStream())
        .map(entry -> entry.path("name").asText())
        .filter(table -> !table.startsWith("."))
        .sorted()
        .toList();
  }

  @Override
  public Optional<SourceTable> table(String table) {
    Optional<String> target =
        INDEX_PATTERN.matcher(table).matches()
            ? Optional.of(table.toLowerCase(Locale.ROOT))
            : Names.find(table, tableNames());
    return target.flatMap(this::describe);
  }

  @Override
  public PushdownResult offer(Plan plan) {
    return UnsupportedPushdown.attempt(() -> search(plan));
  }

  @Override
  public void close() {
    cluster.close();
  }

  ClusterClient cluster() {
    return cluster;
  }

  @Override
  public ZoneId zone() {
    return zone;
  }

  @Override
  public boolean hasZone() {
    return true;
  }

  private static SearchScan search(Plan plan) {
    if (plan instanceof Plan.Limit limit && limit.input() instanceof Plan.Sort sort) {
      return new SearchScan(
          PushdownRequest.of(limit.mapInputs(unused -> sort.input())), sort.keys());
    }
    if (plan instanceof Plan.Filter filter && filter.input() instanceof Plan.Aggregate) {
      throw new UnsupportedPushdown("the server cannot filter groups while it pages through them");
    }
    return new SearchScan(PushdownRequest.of(plan), List.of());
  }

  private Optional<SourceTable> describe(String target) {
    String path = "/" + URLEncoder.encode(target, UTF_8);
    ClusterClient.MappingReply mapped = cluster.mappings(path, Cancellation.current());
    return mapped.indices().isEmpty()
        ? Optional.empty()
        : Optional.of(new IndexTable(this, name + "." + target, path, mapped));
  }
}
