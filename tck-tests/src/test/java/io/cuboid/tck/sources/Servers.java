package io.cuboid.tck.sources;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * The real servers, for tests in other packages. Each method returns a source's TYPE and OPTIONS.
 */
public final class Servers {
  private Servers() {}

  /** MariaDB, after some statements. */
  public static String mariaDb(String... statements) throws SQLException {
    MariaDb.execute(statements);
    return MariaDb.source(MariaDb.port(), "");
  }

  public static int mariaDbPort() throws SQLException {
    return MariaDb.port();
  }

  /** Of a second server, which has no TLS and logs only the database {@code shop}. */
  public static int bareMariaDbPort() {
    return MariaDb.barePort();
  }

  /** A connection that may write, in UTC, and that stores any date. */
  public static Connection mariaDbRoot() throws SQLException {
    return MariaDb.root();
  }

  /** A derived table, to be given a name, of the numbers {@code seq} from 1 to {@code last}. */
  public static String mariaDbSequence(long last) {
    return MariaDb.sequence(last);
  }

  /** Until it is closed, without the global settings that are there to trip Cuboid. */
  public static AutoCloseable mariaDbWithUsualSettings() throws SQLException {
    return MariaDb.withUsualSettings();
  }

  /** Elasticsearch, with a new index of two shards, whose fields are given as {@code name:type}. */
  public static String elasticsearch(String index, List<String> documents, String... fields)
      throws IOException {
    Elasticsearch.load(index, 2, Elasticsearch.fields(fields), documents);
    return Elasticsearch.source(Elasticsearch.port(), "");
  }

  public static Path psql() throws IOException, InterruptedException {
    return PostgreSql.programs().resolve("psql");
  }
}
