package io.cuboid.adapter.kylin;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.PushdownRequest;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The tables of one project. */
final class KylinSource implements Source {
  private final String name;
  private final KylinClient api;

  KylinSource(SourceDefinition definition) {
    name = definition.name();
    api = new KylinClient(definition);
  }

  @Override
  public List<String> tableNames() {
    return List.copyOf(tables().keySet());
  }

  @Override
  public Optional<SourceTable> table(String table) {
    Map<String, SourceTable> tables = tables();
    return Names.find(table, tables.keySet()).map(tables::get);
  }

  @Override
  public PushdownResult offer(Plan plan) {
    return UnsupportedPushdown.attempt(() -> translate(PushdownRequest.of(plan)));
  }

  @Override
  public void close() {
    api.close();
  }

  private ScanHandle translate(PushdownRequest request) {
    KylinSqlWriter writer = new KylinSqlWriter(request.scan());
    // Written for plain rows too, since an aggregate may yet be offered over them.
    String from = writer.from(request.conditions());
    return request.aggregate() == null
        ? new UnsupportedScan(request.scan())
        : new KylinAggregation(api, writer, from, request.aggregate(), request);
  }

  /** A name that several of the project's databases have is prefixed with each one's. */
  private Map<String, SourceTable> tables() {
    List<KylinClient.TableMeta> listed = api.tables();
    Map<String, Long> uses =
        listed.stream().collect(groupingBy(table -> Names.key(table.name()), counting()));
    Map<String, SourceTable> tables = new TreeMap<>();
    for (KylinClient.TableMeta table : listed) {
      boolean unique = uses.getOrDefault(Names.key(table.name()), 0L) == 1;
      String visible = unique ? table.name() : table.schema() + "." + table.name();
      tables.put(visible, new KylinTable(this, name + "." + visible, table));
    }
    return tables;
  }
}
