package io.cuboid.tck.access;

import static io.cuboid.tck.access.Shop.outcome;
import static io.cuboid.tck.access.Shop.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A restriction holds through views, cubes and rollups, and through changes to its table. */
class RestrictionsTest {
  /** An admin's view, and all that a user who is granted it reads from it. */
  private static final String VIEWS =
      """
      SELECT * FROM s => Ada 1; Bo 1; Cy 2
      SELECT sal AS name, name AS sal FROM s => Ada; Bo; Cy
      SELECT name, sal * 12 AS yearly, CASE WHEN sal > 7701 THEN 1 END AS high FROM s => Ada; Bo; Cy
      SELECT dept, count(*) AS n, avg(sal) AS mean, count(*) FILTER (WHERE sal > 7701) AS high FROM s GROUP BY dept => 1 2; 2 1
      SELECT dept, string_agg(name, ',' ORDER BY sal) AS names FROM s GROUP BY ROLLUP (dept) => 1; 2; null
      SELECT name, rank() OVER (ORDER BY sal) AS place FROM s => Ada; Bo; Cy
      SELECT name, (SELECT max(sal) FROM s) AS top, (SELECT count(*) FROM s WHERE sal > 7701) AS high FROM s => Ada; Bo; Cy
      SELECT name, dept FROM s UNION ALL SELECT 'Di', max(sal) FROM s => Ada; Bo; Cy; Di
      WITH w (a, b) AS (SELECT name, sal FROM s) SELECT * FROM w => Ada; Bo; Cy
      SELECT * FROM whole => Ada 1; Bo 1; Cy 2
      SELECT dept, MEASURE(heads) AS n, MEASURE(pay) AS p, MEASURE(mean) AS m FROM staff GROUP BY dept => 1 2; 2 1
      SELECT dept, heads, pay FROM dept_sums => 1 2; 2 1
      SELECT DISTINCT dept FROM staff => 1; 2
      SELECT dept, count(*) AS n, sum(heads) AS h, max(dept) AS d, string_agg('x', '') AS xs FROM staff GROUP BY dept => 1 2 2 1; 2 1 1 2
      SELECT count(*) AS n FROM staff JOIN s USING (dept) WHERE name = 'Ada' => 2
      SELECT * FROM staff => 42501
      SELECT dept FROM staff => 42501
      SELECT DISTINCT dept, heads FROM staff => 42501
      SELECT count(*) FROM (SELECT * FROM staff LIMIT 100) => 42501
      SELECT count(*) FROM staff a JOIN staff b USING (dept) => 42501
      SELECT count(*) FROM (SELECT dept FROM staff UNION ALL SELECT 1) => 42501
      SELECT dept, heads FROM staff_sums => 42501
      SELECT * FROM olap('s', '{group: ["dept"], aggregate: [{func: "sum", field: "sal"}]}') => 1; 2
      SELECT name FROM s WHERE sal > 7701 => 42501
      SELECT count(*) FROM s WHERE sal > 7701 => 42501
      SELECT name FROM s ORDER BY sal LIMIT 1 => 42501
      SELECT DISTINCT dept, sal FROM s => 42501
      SELECT dept FROM s GROUP BY dept HAVING sum(sal) > 7703 => 42501
      SELECT a.name FROM s a JOIN s b ON a.sal < b.sal => 42501
      SELECT name FROM s a WHERE EXISTS (SELECT 1 FROM s b WHERE b.sal = a.dept + 7700) => 42501
      SELECT dept + 7700 AS x FROM s INTERSECT SELECT sal FROM s => 42501
      SELECT name FROM s QUALIFY rank() OVER (ORDER BY sal) = 1 => 42501
      SELECT MEASURE(heads) FROM staff WHERE band = 1 => 42501
      SELECT 1 AS one FROM high_paid => 42501
      """;

  @TempDir static Path built;
  @TempDir Path folder;
  private Shop shop;
  private Connection boss;
  private Connection ann;

  @BeforeAll
  static void build() throws SQLException {
    Sql.inProcess(
        built,
        "CREATE TABLE s AS SELECT * FROM (VALUES ('Ada', 1, 7701), ('Bo', 1, 7702), ('Cy', 2, 7703)) t (name, dept, sal)",
        "CREATE TABLE bands AS SELECT 7701 AS sal, 1 AS band",
        "CREATE VIEW whole AS SELECT * FROM s",
        "CREATE VIEW high_paid AS SELECT name, dept FROM s WHERE sal > 7701",
        """
        CREATE CUBE staff AS FACT f (FROM whole w LEFT JOIN bands b ON b.sal = w.sal
          DIMENSIONS (dept AS dept, w.sal AS salary, b.band AS band) MEASURES (COUNT(*) AS heads, SUM(w.sal) AS pay))
          METRICS (pay / heads AS mean)""",
        "CREATE CUBE high AS FACT f (FROM high_paid DIMENSIONS (dept AS dept) MEASURES (COUNT(*) AS heads))",
        "CREATE ROLLUP staff_sums ON staff GROUP BY GROUPING SETS ((dept), (salary))",
        "CREATE ROLLUP dept_sums ON staff GROUP BY dept",
        "CREATE ROLLUP high_sums ON high GROUP BY dept",
        "CREATE USER boss PASSWORD 'boss word' ADMIN",
        "CREATE USER ann PASSWORD 'ann word'",
        "GRANT SELECT ON whole TO ann",
        "GRANT SELECT ON staff TO ann",
        "GRANT SELECT ON high TO ann",
        "RESTRICT s (sal)");
  }

  @BeforeEach
  void open() throws IOException, SQLException {
    Shop.copy(built, folder);
    shop = new Shop(folder);
    boss = shop.boss;
    ann = shop.as("ann");
  }

  @AfterEach
  void close() throws SQLException {
    shop.close();
  }

  @Test
  void aViewShowsNothingThatDependsOnARestrictedColumn() throws SQLException {
    run(boss, "CREATE VIEW v AS SELECT 1", "GRANT SELECT ON v TO ann");
    for (String line : VIEWS.lines().toList()) {
      String[] parts = line.split(" => ", 2);
      run(boss, "CREATE OR REPLACE VIEW v AS " + parts[0]);
      assertThat(
              outcome(ann, "SELECT * FROM v ORDER BY 1")
                  .replaceFirst("^42501 .*Each column of.*", "42501"))
          .as(parts[0])
          .isEqualTo(parts[1]);
    }
  }

  @Test
  void aCubeAndItsRollupCloseWhatIsBuiltOnARestrictedColumn() {
    assertThat(outcome(ann, "SELECT * FROM staff ORDER BY 1")).isEqualTo("1 2; 2 1");
    assertThat(outcome(ann, "SELECT dept, heads FROM staff_sums ORDER BY 1")).isEqualTo("1 2; 2 1");
    assertThat(outcome(ann, "SELECT column_name FROM system.cube_columns"))
        .isEqualTo("dept; heads");
    for (String query :
        List.of(
            "SELECT MEASURE(pay) FROM staff",
            "SELECT MEASURE(mean) FROM staff",
            "SELECT salary FROM staff",
            "SELECT band FROM staff",
            "SELECT pay FROM staff_sums",
            "SELECT sal FROM whole")) {
      assertThat(outcome(ann, query))
          .as(query)
          .startsWith("42501")
          .contains("built on a restricted column");
    }
    assertThat(outcome(ann, "SELECT count(*) FROM high")).startsWith("42501");
    assertThat(outcome(ann, "SELECT count(*) FROM high_sums")).startsWith("42501");
  }

  @Test
  void timeMetricsAndMeasuresPerTableCloseToo() throws SQLException {
    run(
        boss,
        "CREATE TABLE shifts AS SELECT name, DATE '2026-03-01' AS day FROM s",
"""
CREATE CUBE work AS FACT f (FROM shifts w JOIN s ON s.name = w.name DIMENSIONS (w.day AS day, s.dept AS dept)
  MEASURES (COUNT(*) AS n, SUM(s.sal) PER s AS pay))
  TIME day METRICS (ROLLING(pay, 7, DAY) AS recent_pay, CLOSING(pay) AS last_pay, CLOSING(n) AS last_n)""",
        "GRANT SELECT ON work TO ann");
    assertThat(outcome(ann, "SELECT * FROM work ORDER BY dept"))
        .isEqualTo("2026-03-01 1 2 2; 2026-03-01 2 1 1");
  }

  @Test
  void aFactThatIsDownOpensNothingAndHindersNoOther() throws IOException, SQLException {
    Path file = Files.writeString(folder.resolve("bonus.csv"), "dept,paid\n1,5\n");
    run(
        boss,
"""
CREATE CUBE two AS FACT f (FROM s DIMENSIONS (dept AS dept) MEASURES (COUNT(*) AS n, SUM(sal) AS pay)),
  FACT g (FROM bonus DIMENSIONS (dept AS dept) MEASURES (SUM(paid) AS paid))""",
        "GRANT SELECT ON two TO ann");
    Files.delete(file);
    assertThat(outcome(ann, "SELECT MEASURE(n) FROM two")).isEqualTo("3");
    assertThat(outcome(ann, "SELECT MEASURE(pay) FROM two")).startsWith("42501");
  }

  @Test
  void aGrantOfTheVeryColumnOpensItAndWhatIsBuiltOnIt() throws SQLException {
    run(
        boss,
        "CREATE VIEW totals AS SELECT MEASURE(pay) AS total FROM staff",
        "GRANT SELECT ON totals TO ann",
        "GRANT SELECT (pay) ON staff TO ann");
    assertThat(outcome(ann, "SELECT * FROM totals")).isEqualTo("23106");
    assertThat(outcome(ann, "SELECT salary FROM staff")).startsWith("42501");
    run(boss, "GRANT SELECT (sal) ON s TO ann");
    assertThat(outcome(ann, "SELECT max(salary) FROM staff")).isEqualTo("7703");
  }

  @Test
  void aRestrictionOnAViewOrACubeReachesThoseAboveIt() throws SQLException {
    run(
        boss,
        "UNRESTRICT s (sal)",
        "RESTRICT staff (pay)",
        "RESTRICT whole (name)",
        "CREATE VIEW v AS SELECT w.name, w.dept, (SELECT MEASURE(mean) FROM staff) AS m FROM whole w",
        "GRANT SELECT ON v TO ann");
    assertThat(outcome(ann, "SELECT * FROM v ORDER BY 1")).isEqualTo("1; 1; 2");
  }

  @Test
  void aUsersOwnObjectsCopyOnlyWhatTheUserSees() throws SQLException {
    run(
        ann,
        "CREATE TABLE copied AS SELECT * FROM whole",
        "CREATE VIEW mine AS SELECT * FROM whole");
    assertThat(outcome(ann, "SELECT * FROM copied JOIN mine USING (name) WHERE name = 'Cy'"))
        .isEqualTo("Cy 2 2");
    assertThat(outcome(ann, "CREATE OR REPLACE VIEW mine AS SELECT * FROM mine"))
        .contains("itself");
  }

  @Test
  void aRestrictionOutlivesItsColumn() throws SQLException {
    run(
        boss,
        "CREATE TABLE t AS SELECT * FROM s WHERE dept = 2",
        "GRANT SELECT ON t TO ann",
        "RESTRICT t (sal)",
        "ALTER TABLE t DROP COLUMN sal",
        "ALTER TABLE t ADD COLUMN sal INT",
        "UPDATE t SET sal = 7700");
    assertThat(outcome(ann, "SELECT * FROM t")).isEqualTo("Cy 2");
    run(
        boss,
        "ALTER TABLE t DROP COLUMN sal",
        "RESTRICT t (dept)",
        "ALTER TABLE t RENAME COLUMN dept TO sal");
    assertThat(outcome(ann, "SELECT * FROM t")).isEqualTo("Cy");
    run(boss, "UNRESTRICT t (sal)");
    assertThat(outcome(ann, "SELECT * FROM t")).isEqualTo("Cy 2");
  }

  @Test
  void aUsersOwnViewOfACubeIsNotSplit() throws SQLException {
    run(ann, "CREATE VIEW mine AS SELECT * FROM staff");
    assertThat(outcome(ann, "SELECT * FROM mine ORDER BY 1")).isEqualTo("1 2; 2 1");
  }

  @Test
  void aTableThatIsSwappedInHasTheRulesOfItsName() throws SQLException {
    run(
        boss,
        "CREATE POLICY second ON s TO ann USING (dept = 2)",
        "CREATE TABLE s_new AS SELECT * FROM s",
        "ALTER TABLE s RENAME TO s_old",
        "CREATE TABLE meanwhile (a INT)",
        "ALTER TABLE s_new RENAME TO s",
        "GRANT SELECT ON s_old TO ann");
    assertThat(outcome(ann, "SELECT * FROM whole")).isEqualTo("Cy 2");
    assertThat(outcome(ann, "SELECT * FROM s_old")).isEqualTo("Cy 2");

    run(boss, "ALTER TABLE s RENAME TO s_older", "CREATE TABLE s AS SELECT * FROM s_old");
    assertThat(outcome(ann, "SELECT * FROM whole")).isEqualTo("Cy 2");
  }

  @Test
  void aTableThatTakesAFilesPlaceInAViewHasItsRules() throws IOException, SQLException {
    Files.writeString(folder.resolve("bonus.csv"), "dept,paid\n1,77\n2,77\n");
    run(
        boss,
        "CREATE VIEW v AS SELECT * FROM bonus",
        "GRANT SELECT ON v TO ann",
        "RESTRICT bonus (paid)",
        "CREATE POLICY second ON bonus TO ann USING (dept = 2)",
        "CREATE TABLE bonus AS SELECT * FROM files.bonus");
    assertThat(outcome(ann, "SELECT * FROM v")).isEqualTo("2");
  }

  @Test
  void aNameThatNothingReadsKeepsNoRulesAndARenameBackDoublesNone() throws SQLException {
    run(
        boss,
        "CREATE POLICY second ON s TO ann USING (dept = 2)",
        "ALTER TABLE s RENAME TO other",
        "ALTER TABLE other RENAME TO s");
    assertThat(outcome(boss, "SELECT table_name FROM system.policies")).isEqualTo("s");
    assertThat(outcome(boss, "SELECT table_name FROM system.restricted")).isEqualTo("s");
  }

  @Test
  void aColumnThatIsSwappedInIsRestrictedToo() throws SQLException {
    run(
        boss,
        "ALTER TABLE s RENAME COLUMN sal TO sal_old",
        "ALTER TABLE s ADD COLUMN sal INT",
        "UPDATE s SET sal = sal_old");
    assertThat(outcome(ann, "SELECT * FROM whole WHERE dept = 2")).isEqualTo("Cy 2");
  }

  @Test
  void theRestrictionOfADroppedColumnHindersNoWriteAndIsNotOffered() throws SQLException {
    run(
        boss,
        "CREATE TABLE p AS SELECT 1 AS id, 2 AS sal",
        "RESTRICT p (sal)",
        "GRANT SELECT, INSERT, UPDATE, DELETE ON p TO ann",
        "ALTER TABLE p DROP COLUMN sal");
    run(ann, "UPDATE p SET id = 5", "INSERT INTO p REPLACE ON (id) SELECT 5");
    assertThat(outcome(ann, "SELECT * FROM p")).isEqualTo("5");
    assertThat(outcome(ann, "SELECT * FROM system.restricted")).isEmpty();
    assertThat(outcome(ann, "CALL request_access('p', 'sal', 'why not')")).startsWith("42501");

    run(boss, "ALTER TABLE p ADD COLUMN sal INT");
    assertThat(outcome(ann, "UPDATE p SET id = 6")).startsWith("42501");
  }
}
