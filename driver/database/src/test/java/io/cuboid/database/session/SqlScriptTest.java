package io.cuboid.database.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.database.session.SqlScript.Statement;
import org.junit.jupiter.api.Test;

class SqlScriptTest {
  @Test
  void cutsOnlyAtSemicolonsInCode() {
    String first = "SELECT 'a;''b', \"c;\", `d;`, E'\\';' /* ; */ -- it's ;\n";
    assertThat(SqlScript.split(first + "; SELECT date'\\';;SELECT 3"))
        .extracting(Statement::sql)
        .containsExactly(first, "SELECT date'\\'", "SELECT 3");
  }

  @Test
  void keepsTheLineOfEachStatement() {
    assertThat(
            SqlScript.split("\uFEFF-- note\r\n\r\nSELECT\r\n'a\nb'; /* x\n */ SELECT 2;\r-- end"))
        .containsExactly(
            new Statement("SELECT\r\n'a\nb'", 3, 12), new Statement("SELECT 2", 6, 36));
  }

  @Test
  void leavesAnOpenCommentForTheParserToRefuse() {
    assertThat(SqlScript.split("SELECT 1; /* SELECT 2;"))
        .extracting(Statement::sql)
        .containsExactly("SELECT 1", "/* SELECT 2;");
  }

  @Test
  void knowsWhenAShellMustWait() {
    assertThat(SqlScript.isComplete("SELECT 1; -- done")).isTrue();
    assertThat(SqlScript.isComplete("SELECT ';")).isFalse();
    assertThat(SqlScript.isComplete("SELECT 1; SELECT")).isFalse();
  }
}
