package io.cuboid.tck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.columnar.segment.Segment;
import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A committed database of every encoding and every kind of definition, which all later builds must
 * open. The released command line made each.
 */
class FormatTest {
  private static final Path RESOURCES = Path.of("src/test/resources/format");
  private static final Path VERSION_1 = RESOURCES.resolve("v1");
  private static final Path VERSION_1_WITH_USERS = RESOURCES.resolve("v1-users");
  private static final String VISITS = "day\n01/02/2026\n";

  @TempDir static Path fresh;

  @TempDir Path folder;

  @BeforeAll
  static void build() throws IOException, SQLException {
    Files.writeString(fresh.resolve("visits.csv"), VISITS);
    try (Folder database = new Folder(fresh)) {
      database.execute(Files.readString(RESOURCES.resolve("fixture.sql")).strip().split(";\n", -1));
    }
  }

  @Test
  void version1OpensWholeAndTakesWrites() throws IOException, SQLException {
    Folder.copyFiles(VERSION_1, folder.resolve(".cuboid"));
    Files.writeString(folder.resolve("visits.csv"), VISITS);
    try (Folder old = new Folder(folder)) {
      assertThat(old.contents()).isEqualTo(Folder.contents(fresh));
      assertThat(old.lines("SELECT count(*), count(nine_bits), sum(n) FROM encodings"))
          .containsExactly("693 | 690 | 242256");
      assertThat(old.lines("SELECT * FROM encodings WHERE n = 306"))
          .containsExactly(
              "306 | 7 | 0 | k2 | 6 | 102000000714.0 | -19400000000000000000000.00 | línea 306 | null");
      assertThat(old.lines("SELECT * FROM types WHERE b"))
          .containsExactly(
              "true | -128 | 32767 | 1 | -9223372036854775807 | 12.34 | 0.5 | -1.25 | 中文 | 2026-03-01"
                  + " | 23:59:59.000001 | 1969-12-31 23:59:59.5 | \\x00\\xFF");
      assertThat(old.lines("SELECT DISTINCT encodings FROM system.columns"))
          .contains("bit-sliced dictionary", "dictionary", "frame of reference", "compressed text");
      assertThat(old.lines("SELECT * FROM files.visits")).containsExactly("2026-02-01");
      assertThat(old.lines("SELECT name, definition FROM system.reports"))
          .containsExactly("Sales | {\"tiles\": [{\"text\": \"It's made up\"}]}");
      assertThat(old.lines("SHOW CREATE SOURCE shop").get(0)).contains("${SHOP_PASSWORD}");
      assertThat(old.lines("SELECT value FROM system.settings WHERE name = 'time_zone'"))
          .containsExactly("Asia/Shanghai");

      old.execute(
          "INSERT INTO encodings (n) SELECT n FROM numbers WHERE n = 999",
          "OPTIMIZE TABLE encodings");
      assertThat(old.lines("SELECT count(*), sum(n) FROM encodings"))
          .containsExactly("694 | 243255");

      // The stored bitmaps must know the buyer b0, and make room for a new one.
      old.execute("INSERT INTO sales VALUES ('2026-03-04', 'b0', 1), ('2026-03-04', 'new', 7)");
      String totals = "SELECT MEASURE(revenue), MEASURE(mean), MEASURE(buyers) FROM trade";
      assertThat(old.lines(totals)).containsExactly("198 | 9.0 | 8");
      assertThat(old.lines("EXPLAIN " + totals)).anyMatch(line -> line.contains("daily"));
    }
  }

  @Test
  void segmentsOfBothFormatsMixUntilOptimizeConvertsThem() throws IOException, SQLException {
    Folder.copyFiles(VERSION_1, folder.resolve(".cuboid"));
    try (Folder old = new Folder(folder)) {
      List<String> rows = old.lines("SELECT * FROM encodings ORDER BY n");
      old.execute("INSERT INTO encodings SELECT * FROM encodings");
      List<String> twice = rows.stream().flatMap(row -> Stream.of(row, row)).toList();
      assertThat(old.lines("SELECT * FROM encodings ORDER BY n")).isEqualTo(twice);

      assertThat(old.lines("SELECT sum(length(text)) FROM encodings"))
          .isEqualTo(old.lines("SELECT sum(length(upper(text))) FROM encodings"));
      assertThat(segmentVersions()).contains(1, 2);

      List<String> types = old.lines("SELECT * FROM types");
      for (String table : old.lines("SELECT table_name FROM system.tables WHERE segments > 0")) {
        old.execute("OPTIMIZE TABLE " + table);
      }
      assertThat(old.lines("SELECT * FROM encodings ORDER BY n")).isEqualTo(twice);
      assertThat(old.lines("SELECT * FROM types")).isEqualTo(types);
      old.execute("DROP ROLLUP daily");
      assertThat(segmentVersions()).containsOnly(2);
    }
  }

  private List<Integer> segmentVersions() throws IOException {
    List<Integer> versions = new ArrayList<>();
    for (Path file : Folder.files(folder.resolve(".cuboid"))) {
      if (file.toString().endsWith(".segment")) {
        versions.add(Segment.open(file, Files.size(file)).footer().version());
      }
    }
    return versions;
  }

  @Test
  void version1KeepsItsUsersAndTheirRights() throws IOException, SQLException {
    Folder.copyFiles(VERSION_1_WITH_USERS, folder.resolve(".cuboid"));
    try (Connection reader =
        DriverManager.getConnection("jdbc:cuboid:" + folder, "reader", "reader's word")) {
      assertThat(Sql.rows(reader, "SELECT * FROM own")).containsExactly("1");
      assertThat(Sql.rows(reader, "SELECT * FROM shared")).containsExactly("1");
      assertThat(Sql.rows(reader, "SELECT column_name, state FROM system.access_requests"))
          .containsExactly("cost | pending");
      assertThat(Sql.rows(reader, "SELECT name, owner FROM system.reports"))
          .containsExactly("mine | reader");
      assertThat(Sql.rows(reader, "SELECT grantee FROM system.grants WHERE table_name = 'mine'"))
          .containsExactly("keeper");
    }
  }

  /** Its source is gone, which a reader never needs. */
  @Test
  void version1KeepsAWideTable() throws IOException, SQLException {
    Folder.copyFiles(RESOURCES.resolve("v1-wide"), folder.resolve(".cuboid"));
    try (Folder old = new Folder(folder)) {
      old.execute("CHECK TABLE w", "OPTIMIZE TABLE w");
      assertThat(old.lines("SELECT id, amount, status, product FROM w ORDER BY id"))
          .containsExactly(
              "1 | 11.00 | sent | tea", "2 | 20.00 | null | null", "3 | null | packed | null");
      assertThat(old.lines("DESCRIBE w")).hasSize(8);
      assertThat(old.lines("SELECT name, state, position LIKE 'binlog.%' FROM system.wide_tables"))
          .containsExactly("w | stopped | true");
      assertThat(old.lines("SHOW CREATE WIDE TABLE w").get(0)).contains("LINK shop.shipments");
    }
  }

  @Test
  void aFlippedByteOrAShortFileIsAnErrorOrHarmless() throws IOException, SQLException {
    List<String> whole = Folder.contents(fresh);
    Random random = new Random(5);
    int copies = 0;
    for (Path file : Folder.files(VERSION_1)) {
      for (byte[] damaged : damage(Files.readAllBytes(file), random)) {
        Path copy = folder.resolve("copy" + copies++);
        Folder.copyFiles(VERSION_1, copy.resolve(".cuboid"));
        Files.write(copy.resolve(".cuboid").resolve(file.getFileName()), damaged);
        try (Folder database = new Folder(copy)) {
          assertThat(database.contents()).isEqualTo(whole);
          // A read may not have used the damaged block, but a check uses all.
          database.execute(
              "CHECK TABLE encodings",
              "CHECK TABLE types",
              "CHECK TABLE sales",
              "CHECK TABLE daily");
          throw new AssertionError("CHECK TABLE missed the damage to " + file);
        } catch (SQLException e) {
          assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo("XX001");
          assertThat(e.getMessage()).contains(file.getFileName().toString());
        }
      }
    }
  }

  private static List<byte[]> damage(byte[] whole, Random random) {
    List<byte[]> versions = new ArrayList<>();
    for (int length : new int[] {0, whole.length / 2, whole.length - 1}) {
      versions.add(Arrays.copyOf(whole, length));
    }
    for (int flip = 0; flip < 20; flip++) {
      byte[] flipped = whole.clone();
      flipped[random.nextInt(whole.length)] ^= (byte) (1 << random.nextInt(8));
      versions.add(flipped);
    }
    return versions;
  }
}
