package io.cuboid.tck.script;

import io.cuboid.tck.database.Sql;
import io.cuboid.tck.jdbc.Served;
import io.cuboid.tck.server.postgres.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A way to run a script: in process in some mode, or through one of a server's protocols. */
record Way(String label, Runner runner) {
  /** Runs a script on the database in a folder, and tells what went wrong. */
  interface Runner {
    List<String> run(Script script, Path folder) throws IOException, SQLException;
  }

  static Stream<Way> all() {
    return Stream.concat(
        Stream.of(Mode.values()).map(Way::inProcess),
        Stream.of(
            avatica(),
            postgres("postgres", "prepareThreshold=0"),
            postgres("postgres_binary", "prepareThreshold=-1")));
  }

  private static Way inProcess(Mode mode) {
    return new Way(
        mode.name().toLowerCase(Locale.ROOT),
        (script, folder) -> {
          try (Connection connection = mode.open(folder)) {
            return script.run(connection, Spelling.OWN);
          }
        });
  }

  private static Way avatica() {
    return new Way(
        "avatica",
        (script, folder) -> {
          try (Served server = Served.of(folder);
              Connection connection =
                  DriverManager.getConnection(server.url(), "anna", password(script, folder))) {
            return script.run(connection, Spelling.OWN);
          }
        });
  }

  private static Way postgres(String label, String properties) {
    return new Way(
        label,
        (script, folder) -> {
          try (PostgresServer server = new PostgresServer(folder);
              Connection connection =
                  server.connect(properties, "password=" + password(script, folder))) {
            return script.run(connection, new PostgresSpelling());
          }
        });
  }

  /** A server lets only an admin create sources, so a script that does logs in as one. */
  private static String password(Script script, Path folder) throws SQLException {
    if (script.steps().stream().anyMatch(step -> step.sql().contains("CREATE SOURCE"))) {
      Sql.inProcess(folder, "CREATE USER anna PASSWORD 'word' ADMIN");
    }
    return "word";
  }
}
