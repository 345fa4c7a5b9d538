package io.cuboid.tck.server.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.session.Settings;
import io.cuboid.server.Server;
import io.cuboid.tck.database.Sql;
import io.cuboid.tck.sources.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A small cube with its users, served on loopback. */
final class Shop implements AutoCloseable {
  static final String PASSWORD = "a-password";

  /** A city's name, which would run if it were taken for HTML. */
  static final String MARKUP = "<img src=x onerror=alert(1)>";

  private final Path folder;
  private Server server;

  Shop(Path folder) throws SQLException, IOException {
    this.folder = folder;
    execute(
        "CREATE TABLE orders (day DATE, region VARCHAR, city VARCHAR, buyer INT, amount DECIMAL(20, 2))",
        """
        INSERT INTO orders VALUES
          ('2025-01-05', 'East', 'Kyiv', 1, 10.50), ('2025-04-20', 'East', 'Riga', 1, 20),
          ('2026-01-31', 'East', 'Kyiv', 2, 90071992547409931.01), ('2026-02-01', 'East', 'Riga', 1, 40),
          ('2025-02-02', 'West', '%s', 2, 80), ('2026-02-28', 'West', '=1+1', 3, -2),
          ('2026-03-01', NULL, 'Zürich, "Alt"', 3, 160)
        """
            .formatted(MARKUP),
        """
        CREATE CUBE trade AS
          FACT sales (FROM orders DIMENSIONS (day AS day, region AS region, city AS city)
            MEASURES (SUM(amount) AS revenue COMMENT 'Before tax', COUNT(DISTINCT buyer) AS buyers))
          TIME day HIERARCHY geography (region, city) METRICS (revenue / buyers AS per_buyer)
        """,
        "CREATE ROLLUP daily ON trade GROUP BY day, region, city",
        "CREATE TABLE digits AS SELECT * FROM (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) AS t (d)",
        """
        CREATE TABLE many AS SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d AS n
        FROM digits a, digits b, digits c, digits d, digits e WHERE e.d < 2
        """,
        "CREATE VIEW endless AS SELECT a.n FROM many a, many b, many c WHERE a.n + b.n <> c.n",
        "CREATE USER anna PASSWORD '" + PASSWORD + "' ADMIN",
        "CREATE USER east PASSWORD '" + PASSWORD + "'",
        "GRANT SELECT ON trade TO east",
        "RESTRICT trade (revenue)",
        "CREATE POLICY east_rows ON trade TO east USING (region = 'East')");
    start(0);
  }

  private void start(int port) throws IOException {
    Server.Options options =
        new Server.Options(
            InetAddress.getLoopbackAddress(),
            Map.of(Server.Protocol.HTTP, port),
            Optional.empty(),
            8,
            Set.of("BI.example.com"));
    server = Server.start(folder, Settings.of(Map.of(), Map.of()), options, System.err::println);
  }

  void restart() throws IOException {
    int port = port();
    server.close();
    start(port);
  }

  int port() {
    return server.port(Server.Protocol.HTTP);
  }

  String url() {
    return "http://127.0.0.1:" + port();
  }

  /** As the admin. */
  void execute(String... statements) throws SQLException {
    try (Connection connection = connect("anna");
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Adds the source {@code db}, whose binlog a wide table can follow. */
  void addSource() throws SQLException {
    String database = "page_" + Long.toHexString(System.nanoTime());
    Servers.mariaDb(
        "CREATE DATABASE " + database,
        "CREATE TABLE " + database + ".buyers (id INT PRIMARY KEY, name VARCHAR(20))",
        "CREATE TABLE " + database + ".sales (id INT PRIMARY KEY, buyer INT)",
        "INSERT INTO " + database + ".buyers VALUES (7, 'Ada')",
        "INSERT INTO " + database + ".sales VALUES (1, 7)",
        "CREATE USER IF NOT EXISTS page@'127.0.0.1' IDENTIFIED BY '" + PASSWORD + "'",
        "GRANT SELECT, LOCK TABLES, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO page@'127.0.0.1'");
    execute(
        "CREATE SOURCE db TYPE mysql OPTIONS (url 'jdbc:mysql://127.0.0.1:%d/%s', user 'page', password '%s')"
            .formatted(Servers.mariaDbPort(), database, PASSWORD));
  }

  List<String> rows(String user, String sql) throws SQLException {
    try (Connection connection = connect(user)) {
      return Sql.rows(connection, sql);
    }
  }

  /** Waits until so many olap requests are running. */
  void awaitRequests(int count) throws SQLException, InterruptedException {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    try (Connection connection = connect("anna")) {
      while (Sql.rows(connection, "SELECT id FROM system.queries WHERE sql LIKE 'CALL olap%'")
              .size()
          != count) {
        assertThat(System.nanoTime()).as("time to come to %s requests", count).isLessThan(deadline);
        Thread.sleep(20);
      }
    }
  }

  private Connection connect(String user) throws SQLException {
    return DriverManager.getConnection("jdbc:cuboid:" + folder, user, PASSWORD);
  }

  @Override
  public void close() {
    server.close();
  }
}
