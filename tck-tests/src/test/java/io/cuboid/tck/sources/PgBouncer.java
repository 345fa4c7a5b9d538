package io.cuboid.tck.sources;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.Supplier;

/** The real PgBouncer in transaction mode, whose clients all share one connection to PostgreSQL. */
final class PgBouncer {
  static final String USER = "application";
  static final String PASSWORD = "application-secret";
  private static final Supplier<Integer> PORT =
      Installation.once("cuboid.tck.pgbouncer", PgBouncer::start);

  private PgBouncer() {}

  static String url() {
    return PostgreSql.url(PORT.get());
  }

  /** A connection that may write. */
  static Connection connect() throws SQLException {
    return connect(PORT.get());
  }

  private static Connection connect(int port) throws SQLException {
    return DriverManager.getConnection(
        PostgreSql.url(port) + "?prepareThreshold=0", USER, PASSWORD);
  }

  private static int start() throws Exception {
    Path programs = Downloads.debian("pgbouncer", "libc-ares2", "libevent-2.1-7");
    PostgreSql.execute(
        "DROP USER IF EXISTS " + USER,
        "CREATE USER "
            + USER
            + " PASSWORD '"
            + PASSWORD
            + "' IN ROLE pg_read_all_data, pg_write_all_data");
    Installation server = new Installation();
    int port = Installation.freePort();
    Files.writeString(
        server.folder().resolve("users"), "\"%s\" \"%s\"%n".formatted(USER, PASSWORD));
    Files.writeString(
        server.folder().resolve("pgbouncer.ini"),
        """
        [databases]
        cuboid_tck = host=127.0.0.1 port=%d
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = users
        pool_mode = transaction
        default_pool_size = 1
        ignore_startup_parameters = extra_float_digits
        """
            .formatted(PostgreSql.port(), port));
    ProcessBuilder command =
        server.unprivileged(programs.resolve("usr/sbin/pgbouncer").toString(), "pgbouncer.ini");
    command
        .environment()
        .put("LD_LIBRARY_PATH", programs.resolve("usr/lib/x86_64-linux-gnu").toString());
    server.serve(
        command,
        () -> {
          connect(port).close();
          return port;
        });
    return port;
  }
}
