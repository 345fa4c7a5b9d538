package io.cuboid.tck.sources;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Cuboid and an application take turns on one connection of a pooler. */
@Tag("full")
@Timeout(600)
class PgBouncerTest {
  private static final String STATE =
      "SELECT pg_backend_pid(), current_setting('default_transaction_read_only'), current_setting('search_path'),"
          + " current_setting('standard_conforming_strings'), current_setting('extra_float_digits'),"
          + " current_setting('TimeZone'), (SELECT count(*) FROM pg_prepared_statements)";

  @Test
  void settingsLastOneTransactionAndHoldInEach() throws SQLException {
    PostgreSql.execute(
        "DROP SCHEMA IF EXISTS pooled CASCADE",
        "CREATE SCHEMA pooled",
        "CREATE TABLE pooled.notes AS SELECT n, 'a\\b' AS note FROM generate_series(1, 5000) n",
        "CREATE VIEW pooled.settings AS SELECT current_setting('transaction_read_only') AS read_only, current_setting('TimeZone') AS zone");
    try (Database application = new Database(PgBouncer.connect());
        Database cuboid =
            new Database(
                "CREATE SOURCE s TYPE postgresql OPTIONS (url '%s?currentSchema=pooled', user '%s', password '%s', time_zone 'Europe/Oslo')"
                    .formatted(PgBouncer.url(), PgBouncer.USER, PgBouncer.PASSWORD))) {
      List<String> before = application.lines(STATE);
      // More often than the driver would take to name a statement.
      for (int round = 0; round < 8; round++) {
        cuboid.expect("SELECT count(*) FROM s.notes WHERE note = 'a\\b'", "" + (5000 + round));
        cuboid.expect("SELECT * FROM s.settings", "on | Europe/Oslo");
        assertThat(application.lines(STATE)).isEqualTo(before);
        application.execute("INSERT INTO pooled.notes VALUES (0, 'a\\b')");
      }
    }
  }
}
