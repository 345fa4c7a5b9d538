package io.cuboid.tck.sources;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The real MariaDB, with global settings that would spoil the answers of a trusting client. Under
 * {@code -Pfull}, the tests tagged {@code mysql} run once more with MySQL in its place.
 */
final class MariaDb {
  static final String PASSWORD = "reader-secret";
  static final boolean IS_MYSQL = "mysql".equals(System.getProperty("cuboid.tck.sqlServer"));

  /** For an engine's URL: undoes global settings that are there to trip Cuboid. */
  static final String PLAIN_SESSION = "sessionVariables=sql_mode='',net_write_timeout=600";

  private static final String PROPERTY = IS_MYSQL ? "cuboid.tck.mysql" : "cuboid.tck.mariadb";
  private static final Supplier<Integer> PORT = Installation.once(PROPERTY, MariaDb::startWithTls);
  private static final Supplier<Integer> BARE_PORT =
      Installation.once(
          PROPERTY + ".bare",
          () -> start(List.of(IS_MYSQL ? "--tls-version=" : "--skip-ssl", "--binlog-do-db=shop")));
  private static final String HOSTILE =
      "SET GLOBAL time_zone = '+08:00', net_write_timeout = 1, sql_select_limit = 100,"
          + " max_sort_length = 64, sql_mode = 'ANSI,HIGH_NOT_PRECEDENCE,"
          + "PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES'";
  private static boolean prepared;

  private MariaDb() {}

  static synchronized int port() throws SQLException {
    int port = PORT.get();
    if (!prepared) {
      try (Connection root = connect(port, "")) {
        run(
            root,
            "DROP DATABASE IF EXISTS cuboid_tck",
            "CREATE DATABASE cuboid_tck CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci",
            "CREATE USER IF NOT EXISTS reader@'127.0.0.1' IDENTIFIED BY '" + PASSWORD + "'",
            "GRANT SELECT ON cuboid_tck.* TO reader@'127.0.0.1'",
            HOSTILE);
      }
      prepared = true;
    }
    return port;
  }

  /** A second server, which has no TLS and logs only the database {@code shop}, for root alone. */
  static int barePort() {
    return BARE_PORT.get();
  }

  /** What follows the name in {@code CREATE SOURCE}. */
  static String source(int port, String moreOptions) {
    return "TYPE mysql OPTIONS (url 'jdbc:mysql://127.0.0.1:%d/cuboid_tck', user 'reader', password '%s'%s)"
        .formatted(port, PASSWORD, moreOptions);
  }

  /** A derived table, to be given a name, of the numbers {@code seq} from 1 to {@code last}. */
  static String sequence(long last) {
    String digits =
        IntStream.range(0, 10).mapToObj(n -> "SELECT " + n + " n").collect(joining(" UNION ALL "));
    String sum = "0";
    List<String> tables = new ArrayList<>();
    for (int place = 0; place < Long.toString(last).length(); place++) {
      sum = "(%s) * 10 + d%d.n".formatted(sum, place);
      tables.add("(%s) d%d".formatted(digits, place));
    }
    return "(SELECT %1$s + 1 AS seq FROM %2$s WHERE %1$s < %3$d)"
        .formatted(sum, String.join(", ", tables), last);
  }

  /** A connection that may write, in UTC, and that stores any date. */
  static Connection root() throws SQLException {
    Connection root = connect(port(), "cuboid_tck");
    run(root, "SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'");
    return root;
  }

  static void execute(String... statements) throws SQLException {
    try (Connection root = root()) {
      run(root, statements);
    }
  }

  /** For engines, whose driver sets a session's limit on rows back to the global one. */
  static AutoCloseable withoutRowLimit() throws SQLException {
    execute("SET GLOBAL sql_select_limit = DEFAULT");
    return () -> execute("SET GLOBAL sql_select_limit = 100");
  }

  /** For Flink, which trusts them. The zone stays. */
  static AutoCloseable withUsualSettings() throws SQLException {
    execute(
        "SET GLOBAL sql_select_limit = DEFAULT, net_write_timeout = DEFAULT, max_sort_length = DEFAULT, sql_mode = DEFAULT");
    return () -> execute(HOSTILE);
  }

  private static void run(Connection root, String... statements) throws SQLException {
    try (Statement statement = root.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private static Connection connect(int port, String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mariadb://127.0.0.1:" + port + "/" + database, "root", "");
  }

  private static int startWithTls() throws Exception {
    SelfSigned identity = SelfSigned.in(new Installation().folder());
    return start(List.of("--ssl-cert=" + identity.certificate(), "--ssl-key=" + identity.key()));
  }

  private static int start(List<String> options) throws Exception {
    return IS_MYSQL ? startMySql(options) : startMariaDb(options);
  }

  private static int startMariaDb(List<String> options) throws Exception {
    Installation server = new Installation("mariadb.zip", "ch/.*/linux");
    Path home = server.folder();
    int port = Installation.freePort();
    List<String> settings =
        List.of(
            "--no-defaults",
            "--basedir=" + home,
            "--datadir=" + home.resolve("data"),
            // A server that starts deletes the temporary tables that it finds there.
            "--tmpdir=" + Files.createDirectories(home.resolve("tmp")),
            "--skip-name-resolve",
            "--innodb-log-file-size=16M");
    server.runToEnd(
        command(
            "scripts/mariadb-install-db",
            home,
            settings,
            "--auth-root-authentication-method=normal",
            "--skip-test-db",
            "--force"));

    server.serve(
        command(
            "bin/mariadbd",
            home,
            Stream.concat(settings.stream(), options.stream()).toList(),
            "--user=" + System.getProperty("user.name"),
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=" + home.resolve("socket"),
            "--log-bin=binlog",
            "--binlog-format=ROW",
            "--binlog-row-metadata=FULL",
            "--slave-connections-needed-for-purge=0",
            "--innodb-flush-log-at-trx-commit=0"),
        () -> {
          connect(port, "").close();
          return port;
        });
    return port;
  }

  private static int startMySql(List<String> options) throws Exception {
    Path programs = Downloads.conda("mysql-server", "8.4");
    Installation server = new Installation();
    int port = Installation.freePort();
    List<String> settings =
        List.of(
            "--no-defaults",
            "--user=" + System.getProperty("user.name"),
            "--datadir=" + server.folder().resolve("data"),
            "--tmpdir=" + Files.createDirectories(server.folder().resolve("tmp")),
            "--innodb-redo-log-capacity=32M");
    server.runToEnd(command("bin/mysqld", programs, settings, "--initialize-insecure"));

    server.serve(
        command(
            "bin/mysqld",
            programs,
            Stream.concat(settings.stream(), options.stream()).toList(),
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=" + server.folder().resolve("socket"),
            "--mysqlx=OFF",
            "--binlog-row-metadata=FULL",
            "--sync-binlog=0",
            "--innodb-flush-log-at-trx-commit=0"),
        () -> {
          connect(port, "").close();
          return port;
        });
    return port;
  }

  private static ProcessBuilder command(
      String program, Path home, List<String> settings, String... more) {
    List<String> words = new ArrayList<>(List.of(home.resolve(program).toString()));
    words.addAll(settings);
    words.addAll(List.of(more));
    return new ProcessBuilder(words);
  }
}
