package io.cuboid.adapter.jdbc;

import io.cuboid.adapter.jdbc.binlog.BinlogColumn;
import io.cuboid.adapter.jdbc.binlog.BinlogTable;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What must hold for the binlog to show every change of a table. Each method returns the
 * requirements that are not met.
 */
final class BinlogRequirements {
  private static final Map<String, String> SETTINGS =
      new TreeMap<>(
          Map.of(
              "log_bin",
              "ON",
              "binlog_format",
              "ROW",
              "binlog_row_image",
              "FULL",
              "binlog_row_metadata",
              "FULL",
              "log_bin_compress",
              "OFF",
              "binlog_transaction_compression",
              "OFF",
              "binlog_row_value_options",
              ""));
  private static final Pattern CASCADE =
      Pattern.compile(
          "(?m)^ +CONSTRAINT (`.+?`) FOREIGN KEY .* (ON (?:DELETE|UPDATE) (?:CASCADE|SET NULL|SET DEFAULT))");
  private static final Pattern INNODB =
      Pattern.compile("(?m)^\\) (?:/\\*.*?\\*/ )?ENGINE=InnoDB\\b(?!.* WITH SYSTEM VERSIONING$)");
  private static final Pattern UNLOGGED =
      Pattern.compile("(?m)^ +`(.+?)` .*(\\) VIRTUAL\\b| COMPRESSED\\*/|/\\* mariadb-5.3)");
  private static final int ACCESS_DENIED = 1227;

  private BinlogRequirements() {}

  static List<String> ofServer(Connection connection) throws SQLException {
    Map<String, String> found = new HashMap<>();
    for (String pattern : List.of("log_bin%", "log_%_updates", "binlog%")) {
      found.putAll(
          JdbcStatements.pairs(connection, "SHOW GLOBAL VARIABLES LIKE '" + pattern + "'"));
    }
    found.putIfAbsent("binlog_row_metadata", "not known to this version");
    List<String> obstacles = new ArrayList<>();
    SETTINGS.forEach(
        (name, needed) -> {
          if (!found.getOrDefault(name, needed).equalsIgnoreCase(needed)) {
            obstacles.add(
                "The binlog is not usable: %s must be '%s', and is '%s'"
                    .formatted(name, needed, found.get(name)));
          }
        });

    try (Statement statement = JdbcStatements.create(connection)) {
      ResultSet status = statement.executeQuery(statusQuery(connection));
      if (status.next()) {
        filter(status).ifPresent(obstacles::add);
      }
      if ("OFF".equals(found.get("log_slave_updates")) && isReplica(connection)) {
        obstacles.add(
            "The server is a replica, whose binlog needs log_slave_updates to show what it receives");
      }
    } catch (SQLException e) {
      if (e.getErrorCode() != ACCESS_DENIED) {
        throw e;
      }
      obstacles.add(
          "The login may not read the binlog; it needs REPLICATION SLAVE and REPLICATION CLIENT");
    }
    return obstacles;
  }

  static List<String> ofTable(Connection connection, JdbcTable table, BinlogTable logged)
      throws SQLException {
    String name = table.qualifiedName();

    String definition =
        JdbcStatements.column(connection, "SHOW CREATE TABLE " + table.from(), 2).get(0);
    List<String> obstacles = new ArrayList<>();
    if (!INNODB.matcher(definition).find()) {
      obstacles.add(
          name
              + " is no plain InnoDB table, so the binlog cannot show its changes with their transactions");
    }
    CASCADE
        .matcher(definition)
        .results()
        .forEach(
            key ->
                obstacles.add(
                    "%s has the cascading foreign key %s (%s), whose changes the binlog does not show"
                        .formatted(name, key.group(1), key.group(2))));
    List<String> unlogged =
        UNLOGGED.matcher(definition).results().map(column -> column.group(1)).toList();
    for (BinlogColumn column : logged.columns()) {
      (unlogged.contains(column.column().name())
              ? Optional.of("is virtual, compressed or in an old format")
              : column.obstacle())
          .ifPresent(problem -> obstacles.add(name + "." + column.column().name() + " " + problem));
    }
    return obstacles;
  }

  /**
   * Takes the row of {@link #statusQuery}. A filter judges TRUNCATE and ALTER by their session's
   * current database, so any filter can drop those of any table.
   */
  static Optional<String> filter(ResultSet status) throws SQLException {
    return status.getString(3).isEmpty() && status.getString(4).isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The binlog is filtered by binlog-do-db or binlog-ignore-db, which can leave out a TRUNCATE or an ALTER of any table; start the server without them");
  }

  /** The statement that tells where the log ends, which MySQL renamed in 8.2. */
  static String statusQuery(Connection connection) throws SQLException {
    DatabaseMetaData server = connection.getMetaData();
    boolean renamed =
        !MySqlCatalog.isMariaDb(connection)
            && 100 * server.getDatabaseMajorVersion() + server.getDatabaseMinorVersion() >= 802;
    return renamed ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
  }

  private static boolean isReplica(Connection connection) throws SQLException {
    // MariaDB tells a replica's status only to a login with one more privilege.
    return MySqlCatalog.isMariaDb(connection)
        ? !JdbcStatements.column(connection, "SHOW GLOBAL STATUS LIKE 'Slaves_running'", 2)
            .contains("0")
        : !JdbcStatements.column(connection, "SHOW REPLICA STATUS", 1).isEmpty();
  }
}
