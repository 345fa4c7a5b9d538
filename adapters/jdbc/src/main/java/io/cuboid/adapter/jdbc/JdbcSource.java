package io.cuboid.adapter.jdbc;

import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.Timeouts;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Names;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** One database of a SQL server. It remembers nothing about the tables, so is never stale. */
final class JdbcSource implements Source {
  private static final Pattern FINAL_SEMICOLON = Pattern.compile(";\\s*$");

  private final String name;
  private final SourceDefinition definition;
  private final Dialect dialect;
  private final EngineCatalogs catalogs;
  private final Connector connector;
  private final JdbcSessionPool sessions;

  JdbcSource(SourceDefinition definition, Dialect dialect) {
    this.name = definition.name();
    this.definition = definition;
    // Refuses an unknown zone now.
    definition.zone();
    this.dialect = dialect;
    this.catalogs = new EngineCatalogs(definition);
    this.connector = dialect.connector(definition);
    this.sessions = new JdbcSessionPool(name, connector, Timeouts.of(definition));
  }

  @Override
  public List<String> tableNames() {
    return sessions.lookUp(dialect::tableNames);
  }

  @Override
  public Optional<SourceTable> table(String table) {
    return Names.find(table, tableNames()).map(this::describe);
  }

  @Override
  public ZoneId zone() {
    return dialect.zone(definition);
  }

  @Override
  public boolean hasZone() {
    return true;
  }

  @Override
  public PushdownResult offer(Plan plan) {
    return UnsupportedPushdown.attempt(() -> KeyRangeScan.orWhole(JdbcScan.of(this, plan), plan));
  }

  /** The query runs as a derived table, where the server accepts nothing that writes. */
  @Override
  public Optional<SourceTable> nativeQuery(String query) {
    String text = FINAL_SEMICOLON.matcher(query).replaceFirst("");
    if (dialect.has(DialectFeature.SEVERAL_STATEMENTS) && text.contains(";")) {
      throw SqlState.INVALID_STATEMENT.error(
          "A native query for '" + name + "' may have a semicolon only at its end");
    }
    // The line break ends a trailing comment.
    return Optional.of(relation("native(" + name + ")", "(" + text + "\n) native_query", zone()));
  }

  @Override
  public PushdownResult offerAsEngine(Plan plan) {
    return dialect.has(DialectFeature.ENGINE)
        ? UnsupportedPushdown.attempt(
            () -> JdbcScan.of(this, plan.mapScans(scan -> catalogs.locate(scan, this))))
        : Source.super.offerAsEngine(plan);
  }

  @Override
  public Optional<ChangeLog> changeLog() {
    return connector instanceof MySqlConnector mysql
        ? Optional.of(new MySqlChangeLog(this, mysql))
        : Optional.empty();
  }

  @Override
  public void close() {
    sessions.close();
  }

  String name() {
    return name;
  }

  Dialect dialect() {
    return dialect;
  }

  JdbcSessionPool sessions() {
    return sessions;
  }

  /** A table for {@code from}, which is a table's name or a derived table. */
  JdbcTable relation(String qualifiedName, String from, ZoneId shown) {
    JdbcSession.Work<List<RemoteColumn>> shape =
        connection -> dialect.columns(connection, from, shown);
    return new JdbcTable(
        this, qualifiedName, from, shape, sessions.lookUp(shape), List.of(), OptionalLong.empty());
  }

  private SourceTable describe(String table) {
    ZoneId zone = zone();
    JdbcSession.Work<List<RemoteColumn>> shape =
        connection -> dialect.tableColumns(connection, table, zone);
    return sessions.lookUp(
        connection ->
            new JdbcTable(
                this,
                name + "." + table,
                dialect.table(table),
                shape,
                shape.apply(connection),
                dialect.indexedColumns(connection, table),
                dialect.estimatedRows(connection, table)));
  }
}
