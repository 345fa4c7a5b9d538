package io.cuboid.tck.access;

import static io.cuboid.tck.access.Shop.outcome;
import static io.cuboid.tck.access.Shop.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.cuboid.spi.type.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog and the rights agree on when two names are equal. */
class NamesTest extends ShopTest {

  @Test
  void aKeyIsSharedExactlyByTheNamesThatAreEqualIgnoringCase() {
    Map<String, String> firstByKey = new HashMap<>();
    for (int letter = 0; letter < 0x20000; letter++) {
      String name = Character.toString(letter);
      String key = Names.key(name);
      boolean agrees =
          name.equalsIgnoreCase(key)
              && name.equalsIgnoreCase(firstByKey.computeIfAbsent(key, unused -> name))
              && key.equals(Names.key(Character.toString(Character.toUpperCase(letter))))
              && key.equals(Names.key(Character.toString(Character.toLowerCase(letter))));
      if (!agrees) {
        throw new AssertionError("U+" + Integer.toHexString(letter));
      }
    }
    assertThat(Names.key("ΟΔΟΣ")).isEqualTo(Names.key("οδοσ")).isEqualTo("οδος");
  }

  @Test
  void namesThatTheCatalogTellsApartHaveRightsOfTheirOwn() throws SQLException {
    Connection east = shop.as("east");
    Connection west = shop.as("west");
    Map<String, String> kinds =
        Map.of(
            "REPORT",
            "AS '{}'",
            "TABLE",
            "AS SELECT 1 AS a",
            "VIEW",
            "AS SELECT 1 AS a",
            "CUBE",
            "AS FACT f (FROM sales DIMENSIONS (city AS city) MEASURES (COUNT(*) AS n))");
    for (Map.Entry<String, String> kind : kinds.entrySet()) {
      for (List<String> names :
          List.of(List.of("Straße", "Strasse"), List.of("\ufb01le", "file"))) {
        String first = kind.getKey() + " \"" + names.get(0) + "\" ";
        String second = kind.getKey() + " \"" + names.get(1) + "\" ";
        run(east, "CREATE " + first + kind.getValue());
        run(west, "CREATE " + second + kind.getValue());
        assertThat(outcome(west, "SHOW CREATE " + first)).startsWith("42501");
        assertThat(outcome(east, "DROP " + second)).startsWith("42501");
        run(east, "DROP " + first);
        run(west, "DROP " + second);
      }
    }
  }

  @Test
  void namesThatTheCatalogTakesForOneShareTheirRights() throws SQLException {
    run(
        boss,
        "CREATE TABLE \"İller\" AS SELECT 1 AS id, 77 AS \"Maße\", 3 AS \"Masse\"",
        "GRANT SELECT ON iller TO east",
        "RESTRICT ILLER (\"MAßE\")");
    Connection east = shop.as("east");
    assertThat(outcome(east, "SELECT * FROM \"İller\"")).isEqualTo("1 3");
    assertThat(outcome(east, "CREATE OR REPLACE TABLE \"ıller\" (a INT)")).startsWith("42501");
  }

  @Test
  void aGrantNeverOpensAFileWhoseNameDiffersOnlyByCase() throws IOException, SQLException {
    assumeFalse(Files.exists(folder.resolve("VISITS.csv")), "The file system ignores case");
    Files.writeString(folder.resolve("VISITS.csv"), "region,n\nEast,77\n");
    Connection east = shop.as("east");
    assertThat(outcome(east, "SELECT * FROM drops.\"VISITS\""))
        .startsWith("42501")
        .contains("only by case");
    assertThat(outcome(boss, "GRANT SELECT ON files.visits TO east")).contains("only by case");
  }

  @Test
  void rightsThatFormat1StoredUnderFoldedNamesStillHold(@TempDir Path old)
      throws IOException, SQLException {
    Shop.copy(
        Path.of("src/test/resources/format/v1-names"),
        Files.createDirectory(old.resolve(".cuboid")));
    Files.writeString(old.resolve("sizes.csv"), "id,Maß\n1,77\n2,77\n");
    try (Shop migrated = new Shop(old)) {
      Connection white = migrated.as("Weiß");
      Connection ann = migrated.as("ann");
      for (String write : List.of("SELECT 1", "CREATE TABLE \"Füsse\" AS SELECT 77 AS a")) {
        run(migrated.boss, write);
        for (String table : List.of("\"Füße\"", "feet", "greetings", "files.sizes")) {
          assertThat(outcome(white, "SELECT * FROM " + table)).as(table).isEqualTo("1");
        }
        assertThat(outcome(white, "SELECT * FROM \"Füsse\"")).startsWith("42501");
        assertThat(outcome(white, "SELECT name FROM system.reports")).isEqualTo("Strasse");

        assertThat(outcome(ann, "SELECT count(*) FROM \"Außen\".sizes")).isEqualTo("2");
      }
      run(
          migrated.boss,
          "CREATE OR REPLACE POLICY \"Schluß\" ON feet TO \"Weiß\" USING (id = 2)",
          "UNRESTRICT files.sizes (\"Maß\")");
      assertThat(outcome(white, "SELECT * FROM feet, files.sizes")).isEqualTo("2 1 77");
      run(migrated.boss, "DROP ROLE \"Große\"");
      assertThat(outcome(white, "SELECT * FROM greetings")).startsWith("42501");

      run(
          migrated.boss,
          "DROP USER \"Weiß\" CASCADE",
          "CREATE USER \"Weiß\" PASSWORD 'one'",
          "CREATE USER Weiss PASSWORD 'other'");
      assertThat(outcome(migrated.connect("Weiß", "one"), "SELECT name FROM system.users"))
          .isEqualTo("weiß");
    }
  }
}
