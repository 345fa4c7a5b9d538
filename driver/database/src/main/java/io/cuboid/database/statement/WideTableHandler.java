package io.cuboid.database.statement;

import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.system.SystemTable;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.WideCommand;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.wide.WideTableReports;
import io.cuboid.wide.WideTables;
import io.cuboid.wide.tree.RowDiff;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;

/** The statements and listings of wide tables that exist. */
public record WideTableHandler(StatementCatalog catalog, Cancellation cancellation) {

  public WideTableHandler(StatementContext context) {
    this(context.catalog(), context.options().cancellation());
  }

  /** Returns warnings. */
  public List<String> run(WideCommand command) {
    String name = require(command.table());
    WideTables tables = catalog.wideTables();
    if (command instanceof WideCommand.StartOnFlink start) {
      String source = catalog.require(start.source());
      tables.startOnFlink(name, start.gateway(), source, start.into().text(), cancellation);
      return List.of(
          "Flink fills %s.%s; the rows stored as main.%s stay as they are"
              .formatted(source, start.into().text(), name));
    } else if (command instanceof WideCommand.Refresh refresh) {
      tables.refresh(name, refresh.full(), cancellation);
    } else if (command instanceof WideCommand.Start) {
      tables.start(name, cancellation);
    } else {
      tables.stop(name, cancellation);
    }
    return List.of();
  }

  public Stream<SystemTable.Row> explain(QualifiedName table) {
    return catalog.wideTables().reports().explain(require(table), cancellation).stream()
        .map(SystemTable.Row::of);
  }

  /**
   * {@code CALL reconcile}. A repair rebuilds the table, since its state may be as wrong as its
   * rows.
   */
  public List<SystemTable.Row> reconcile(String table, boolean repair) {
    catalog.security().rights().requireAdmin("reconcile a wide table");
    String name = require(QualifiedName.parse(table));
    List<RowDiff.Difference> found = catalog.wideTables().reports().differences(name, cancellation);
    if (found.size() == RowDiff.MAX_LISTED) {
      catalog.warn("Only the first " + RowDiff.MAX_LISTED + " differences are listed");
    }
    if (repair && !found.isEmpty()) {
      catalog.wideTables().repair(name, cancellation);
    }
    return found.stream()
        .map(each -> SystemTable.Row.of(each.kind(), each.key(), each.stored(), each.source()))
        .toList();
  }

  /** {@code system.wide_tables} and {@code system.alarms}. */
  public static List<SystemTable> listings(StatementCatalog catalog) {
    WideTableReports reports = catalog.wideTables().reports();
    CatalogSnapshot definitions = catalog.definitions();
    return List.of(
        new SystemTable(
            "wide_tables",
            SystemTable.declared(
                "name, state, lag DOUBLE, last_error, position, target, last_error_at TIMESTAMP"),
            filter ->
                reports.summaries(definitions.tables()).stream()
                    .map(
                        each ->
                            SystemTable.Row.of(
                                each.name(),
                                each.state(),
                                each.lag(),
                                each.lastError(),
                                each.position(),
                                each.target(),
                                each.lastErrorAt() == null
                                    ? null
                                    : LocalDateTime.ofInstant(
                                        each.lastErrorAt(), definitions.zone())))),
        new SystemTable(
            "alarms",
            SystemTable.declared("raised_at TIMESTAMP, name, kind, message"),
            filter ->
                reports.alarms().stream()
                    .map(
                        each ->
                            SystemTable.Row.of(
                                LocalDateTime.ofInstant(
                                    Instant.ofEpochMilli(each.at()), definitions.zone()),
                                each.table(),
                                each.kind(),
                                each.message()))));
  }

  private String require(QualifiedName table) {
    return new ObjectReference(ObjectKind.WIDE_TABLE, table, catalog).require();
  }
}
