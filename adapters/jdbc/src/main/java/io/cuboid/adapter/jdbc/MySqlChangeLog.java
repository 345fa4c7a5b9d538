package io.cuboid.adapter.jdbc;

import io.cuboid.adapter.jdbc.binlog.BinlogColumn;
import io.cuboid.adapter.jdbc.binlog.BinlogReader;
import io.cuboid.adapter.jdbc.binlog.BinlogTable;
import io.cuboid.spi.change.ChangeLog;
import io.cuboid.spi.change.LogPosition;
import io.cuboid.spi.change.ServerLogin;
import io.cuboid.spi.change.SinkTable;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.remote.Timeouts;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.vector.BatchBuilder;
import java.io.Reader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The binlog of MySQL or MariaDB. */
record MySqlChangeLog(JdbcSource source, MySqlConnector connector) implements ChangeLog {
  /**
   * How long to wait for a table's lock. It is short, since writers queue behind the locks already
   * held meanwhile.
   */
  private static final int LOCK_WAIT_SECONDS = 1;

  private static final int LOCK_ATTEMPTS = 10;
  private static final int LOCK_TIMED_OUT = 1205;

  private static final int SNAPSHOT_ROWS = 4096;

  @Override
  public List<String> obstacles(List<Plan.Scan> scans) {
    List<String> obstacles =
        new ArrayList<>(source.sessions().lookUp(BinlogRequirements::ofServer));
    if (obstacles.isEmpty()) {
      try (Reader trial = read(List.of(), end())) {
        while (trial.next(Timeouts.CLEANUP) == null) {
          Cancellation.current().check();
        }
      } catch (CuboidException e) {
        Cancellation.current().check();
        obstacles.add(
            e.getMessage() + ". The login needs REPLICATION SLAVE and REPLICATION CLIENT");
      }
    }
    obstacles.addAll(obstaclesIn(scans));
    return obstacles;
  }

  private List<String> obstaclesIn(List<Plan.Scan> scans) {
    List<String> obstacles = new ArrayList<>();
    for (Plan.Scan scan : scans) {
      obstacles.addAll(
          source
              .sessions()
              .lookUp(
                  connection ->
                      BinlogRequirements.ofTable(
                          connection, table(scan), logged(scan, connection))));
    }
    return obstacles.stream().distinct().toList();
  }

  @Override
  public List<List<Integer>> uniqueKeys(Table table) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    return source
        .sessions()
        .lookUp(connection -> MySqlCatalog.uniqueKeys(connection, ((JdbcTable) table).from()))
        .stream()
        .map(key -> key.stream().map(names::indexOf).toList())
        .filter(key -> !key.contains(-1))
        .toList();
  }

  @Override
  public List<String> declaredTypes(Plan.Scan scan) {
    List<MySqlColumn> declared =
        source
            .sessions()
            .lookUp(connection -> MySqlCatalog.columns(connection, table(scan).name()));
    return scan.columns().stream()
        .map(
            column -> {
              MySqlColumn its = find(column, declared, scan);
              boolean cut = its.dataType().equals("decimal") && its.scale() > column.type().scale();
              String digits = cut ? "(" + its.precision() + "," + its.scale() + ")" : "";
              return (its.dataType() + digits + " " + its.charset()).strip();
            })
        .toList();
  }

  @Override
  public LogPosition snapshot(List<Plan.Scan> scans, Rows rows, Cancellation cancellation) {
    JdbcSessionPool sessions = source.sessions();
    JdbcSession session = sessions.borrow(cancellation);
    try (Cancellation.Registration unused = cancellation.whenCancelled(session::abort)) {
      return session.run(
          sessions.queryTimeout(),
          connection -> {
            LogPosition position = freeze(connection, scans);
            for (int scan = 0; scan < scans.size(); scan++) {
              copy(connection, scans, scan, rows);
            }
            return position;
          });
    } catch (SQLException e) {
      cancellation.check();
      throw sessions.failure(e);
    } finally {
      sessions.discard(session);
    }
  }

  /**
   * Starts a consistent snapshot, and returns its position in the binlog. MariaDB reports that
   * position itself. On MySQL writers must be blocked for a moment, and so on any server with XA
   * transactions: a prepared one has its rows before that position in the log, and yet not in the
   * snapshot.
   */
  private LogPosition freeze(Connection connection, List<Plan.Scan> scans) throws SQLException {
    List<String> begin =
        List.of(
            "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
            "START TRANSACTION WITH CONSISTENT SNAPSHOT");
    if (MySqlCatalog.isMariaDb(connection)) {
      JdbcStatements.execute(connection, begin);
      Map<String, String> status =
          JdbcStatements.pairs(connection, "SHOW SESSION STATUS LIKE 'binlog_snapshot_%'");
      if (!usesXa(connection)) {
        return position(
            connection,
            status.getOrDefault("binlog_snapshot_file", ""),
            status.getOrDefault("binlog_snapshot_position", "0"));
      }
      JdbcStatements.execute(connection, List.of("ROLLBACK"));
    }
    List<String> tables =
        new ArrayList<>(scans.stream().map(scan -> table(scan).from()).distinct().toList());
    for (int attempt = 1; ; attempt++) {
      try {
        return whileLocked(
            tables,
            () -> {
              JdbcStatements.execute(connection, begin);
              return end(connection);
            });
      } catch (CuboidException e) {
        if (attempt == LOCK_ATTEMPTS
            || !(e.getCause() instanceof SQLException cause
                && cause.getErrorCode() == LOCK_TIMED_OUT)) {
          throw e;
        }
        // Each try takes another order. In the writers' own order, no lock waits for one that is
        // held here.
        Collections.shuffle(tables);
      }
    }
  }

  /**
   * The checks run in this order so that no transaction which was prepared earlier can commit
   * unseen between them.
   */
  private static boolean usesXa(Connection connection) throws SQLException {
    return !JdbcStatements.column(connection, "XA RECOVER", 1).isEmpty()
        || !JdbcStatements.column(connection, "SHOW GLOBAL STATUS LIKE 'Com_xa_commit'", 2)
            .contains("0");
  }

  private interface LockedStep {
    LogPosition take() throws SQLException;
  }

  /**
   * Each lock has a connection of its own. With several on one, the server could find a deadlock,
   * and would end it by rolling back the application's transaction. Without autocommit the lock is
   * also InnoDB's, which waits for a prepared transaction whose connection has gone.
   */
  private LogPosition whileLocked(List<String> tables, LockedStep moment) {
    return source
        .sessions()
        .lookUp(
            holder -> {
              JdbcStatements.execute(
                  holder,
                  List.of(
                      "SET SESSION autocommit = 0, lock_wait_timeout = %1$d, innodb_lock_wait_timeout = %1$d, innodb_table_locks = 1"
                          .formatted(LOCK_WAIT_SECONDS),
                      "LOCK TABLES " + tables.get(0) + " READ"));
              LogPosition position =
                  tables.size() == 1
                      ? moment.take()
                      : whileLocked(tables.subList(1, tables.size()), moment);
              JdbcStatements.execute(
                  holder,
                  List.of(
                      "UNLOCK TABLES", "SET SESSION autocommit = 1, lock_wait_timeout = DEFAULT"));
              return position;
            });
  }

  private void copy(Connection connection, List<Plan.Scan> scans, int number, Rows into)
      throws SQLException {
    Plan.Scan scan = scans.get(number);
    if (!table(scan).stillHas(scan.fields(), connection)) {
      throw new SQLException("the columns of " + scan.table().qualifiedName() + " have changed");
    }
    JdbcScan select = JdbcScan.of(source, scan);
    BatchBuilder batch = new BatchBuilder(scan.types(), SNAPSHOT_ROWS);
    // It is left open after a failure, as closing it would read the rest.
    Statement statement = JdbcStatements.create(connection);
    statement.setFetchSize(source.dialect().fetchRows());
    ResultSet rows = statement.executeQuery(select.sql());
    for (boolean more = true; more; batch.clear()) {
      more = JdbcRowStream.fill(batch, rows, select.outputs(), SNAPSHOT_ROWS, null);
      into.accept(number, batch.build());
    }
    statement.close();
  }

  @Override
  public LogPosition end() {
    return source.sessions().lookUp(MySqlChangeLog::end);
  }

  private static LogPosition end(Connection connection) throws SQLException {
    try (Statement statement = JdbcStatements.create(connection)) {
      ResultSet status = statement.executeQuery(BinlogRequirements.statusQuery(connection));
      boolean found = status.next();
      if (found) {
        // The server may have been restarted with a binlog filter since the table was defined.
        BinlogRequirements.filter(status).ifPresent(MySqlChangeLog::halt);
      }
      return position(
          connection, found ? status.getString(1) : "", found ? status.getString(2) : "0");
    }
  }

  private static LogPosition position(Connection connection, String file, String offset)
      throws SQLException {
    if (file.isEmpty()) {
      throw SqlState.WRONG_STATE.error("The server has no binlog");
    }
    String server =
        JdbcStatements.pairs(
                connection, "SHOW VARIABLES WHERE Variable_name IN ('server_id', 'server_uuid')")
            .values()
            .toString();
    return new LogPosition(server, file, Long.parseLong(offset), 0);
  }

  @Override
  public Reader read(List<Plan.Scan> scans, LogPosition from) {
    if (!end().server().equals(from.server())) {
      throw SqlState.WRONG_STATE.error(
          "The source is now another server, whose binlog is not the one that was followed");
    }
    List<BinlogTable> tables =
        scans.stream()
            .map(scan -> source.sessions().lookUp(connection -> logged(scan, connection)))
            .toList();
    return new BinlogReader(
        connector.replica(from),
        tables,
        from,
        () -> obstaclesIn(scans).stream().findFirst().ifPresent(MySqlChangeLog::halt));
  }

  private static void halt(String obstacle) {
    throw SqlState.WRONG_STATE.error(obstacle);
  }

  @Override
  public ServerLogin login() {
    return connector.login();
  }

  @Override
  public SinkTable sinkTable(String table, String owner) {
    return new MySqlSinkTable(source, table, "Cuboid wide table " + owner);
  }

  private BinlogTable logged(Plan.Scan scan, Connection connection) throws SQLException {
    String name = table(scan).name();
    List<MySqlColumn> declared = MySqlCatalog.columns(connection, name);
    List<BinlogColumn> columns = new ArrayList<>();
    for (Column column : scan.columns()) {
      MySqlColumn its = find(column, declared, scan);
      columns.add(
          new BinlogColumn(
              column, its.dataType(), its.unsigned(), its.length(), its.charset(), source.zone()));
    }
    boolean ignoresCase =
        !JdbcStatements.value(connection, "SELECT @@lower_case_table_names").equals("0");
    return new BinlogTable(
        JdbcStatements.value(connection, "SELECT DATABASE()"),
        name,
        ignoresCase,
        columns,
        inputs(scan, declared, MySqlCatalog.generationExpressions(connection, name)));
  }

  private static MySqlColumn find(Column column, List<MySqlColumn> declared, Plan.Scan scan) {
    return declared.stream()
        .filter(each -> each.name().equals(column.name()))
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.WRONG_STATE.error(
                    "The table '%s' has lost its column '%s'"
                        .formatted(table(scan).name(), column.name())));
  }

  /** The columns that the scan's generated ones are computed from, directly or through others. */
  private static List<String> inputs(
      Plan.Scan scan, List<MySqlColumn> declared, Map<String, String> expressions) {
    List<String> reached = new ArrayList<>(scan.columns().stream().map(Column::name).toList());
    List<String> inputs = new ArrayList<>();
    for (int next = 0; next < reached.size(); next++) {
      String expression = Names.key(expressions.getOrDefault(reached.get(next), ""));
      for (MySqlColumn column : declared) {
        String quoted = "`" + Names.key(column.name()).replace("`", "``") + "`";
        if (expression.contains(quoted) && !inputs.contains(column.name())) {
          inputs.add(column.name());
          reached.add(column.name());
        }
      }
    }
    return inputs;
  }

  private static JdbcTable table(Plan.Scan scan) {
    return (JdbcTable) scan.table();
  }
}
