package io.cuboid.tck.sources;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Zones in URLs and in text, over instants at 00:30 and 23:30 on 1 March in Shanghai. */
@Tag("mysql")
@Timeout(180)
class MySqlZonesTest {
  private static final String SHANGHAI = "serverTimezone=Asia/Shanghai";

  @BeforeAll
  static void load() throws SQLException {
    MariaDb.execute(
        "CREATE TABLE paid (id INT, at TIMESTAMP NULL, KEY (at))",
        "INSERT INTO paid VALUES (1, '2026-02-28 16:30:00'), (2, '2026-03-01 15:30:00')",
        "CREATE VIEW paid_days AS SELECT DATE(at) AS day FROM paid",
        "CREATE TABLE recent (id INT, at TIMESTAMP NULL)",
        "INSERT INTO recent VALUES (1, NOW()), (2, NOW() - INTERVAL 3 HOUR)");
  }

  private static String source(String name, String properties, String options) throws SQLException {
    return "CREATE SOURCE "
        + name
        + " "
        + MariaDb.source(MariaDb.port(), options).replace("_tck", "_tck?" + properties);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SHANGHAI,
        "serverTimezone=Asia%2FShanghai",
        "serverTimezone=GMT%2B8",
        "serverTimezone=GMT+8:00",
        "serverTimezone=CTT",
        "connectionTimeZone=%2B08:00&serverTimezone=UTC"
      })
  void daysAreCutInTheUrlsZone(String properties) throws SQLException {
    try (Database database = new Database(source("s", properties, ""))) {
      database.expect("SELECT CAST(at AS DATE), count(*) FROM s.paid GROUP BY 1", "2026-03-01 | 2");
      database.expectPushed("SELECT id FROM s.paid WHERE at = '2026-03-01 00:30'", "1");
      database.expectPushed("SELECT day, count(*) FROM s.paid_days GROUP BY 1", "2026-03-01 | 2");
    }
  }

  @Test
  void theOptionPrevailsAndAnUnknownZoneIsRefused() throws SQLException {
    try (Database database =
        new Database(source("s", "connectionTimeZone=SERVER", ", time_zone '-03:30'"))) {
      database.expectPushed(
          "SELECT at FROM s.paid WHERE at < '2026-02-28 13:01'", "2026-02-28 13:00:00");
      for (String zone : List.of("SERVER", "Asia/Atlantis", "%")) {
        Database.assertFails(
            () -> database.execute(source("t", "serverTimezone=" + zone, "")),
            "42",
            "'" + zone + "'",
            "time_zone");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Asia/Shanghai", "America/New_York"})
  void anInstantFindsTheSameRowsWhateverTheZones(String databaseZone) throws SQLException {
    try (Database database =
        new Database(
            "SET DATABASE time_zone = '" + databaseZone + "'",
            source("plain", "", ""),
            source("east", SHANGHAI, ""),
            source("utc", "serverTimezone=UTC", ""))) {
      for (String source : List.of("plain", "east", "utc")) {
        String paid = "SELECT id FROM " + source + ".paid WHERE ";
        database.expectPushed(paid + "at >= '2026-03-01T00:00:00+08:00'", "1", "2");
        database.expectPushed(paid + "at >= TIMESTAMP '2026-03-01T15:30:00Z'", "2");
        database.expect(paid + "at IN ('2026-02-28 11:30-05', '2026-03-01 15:31Z')", "1");
        database.expect(
            "SELECT q.id FROM ("
                + paid
                + "id IN (SELECT id FROM plain.recent)) p JOIN "
                + source
                + ".paid q ON q.id = p.id WHERE q.at > '2026-03-01T15:00Z'",
            "2");
        database.expect(paid + "at < (SELECT TIMESTAMP '2026-02-28 16:31Z')", "1");
        database.expect(
            "SELECT id FROM "
                + source
                + ".recent WHERE at BETWEEN now() - INTERVAL 2 HOUR AND now() + INTERVAL 2 HOUR",
            "1");
        database.execute(
            "CREATE OR REPLACE CUBE c AS FACT f (FROM "
                + source
                + ".paid DIMENSIONS (at AS at) MEASURES (SUM(id) AS ids))");
        database.expect("SELECT SUM(ids) FROM c WHERE at <= '2026-02-28T16:30:00Z'", "1");
      }
    }
  }

  @Test
  void anInstantThatMeetsTwoZonesIsRefusedAndALocalTimeIsNot() throws SQLException {
    try (Database database = new Database(source("plain", "", ""), source("east", SHANGHAI, ""))) {
      String both =
          "SELECT id FROM plain.paid p JOIN east.paid e USING (id) WHERE p.at > '2026-03-01 10:00%s' AND e.at > '2026-03-01 10:00%s'";
      database.expect(both.formatted("", ""), "2");
      database.expect(both.formatted("Z", ""), "2");
      database.expect(both.formatted("", "Z"), "2");
      database.expectError(both.formatted("Z", "Z"), "0A000", "Asia/Shanghai", "time_zone");
      database.expect(
          "SELECT TIMESTAMP '2026-03-01 10:00Z' FROM east.paid WHERE at > '2026-03-01 10:00'",
          "2026-03-01 10:00:00");
    }
  }
}
