package io.cuboid.planner.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.spi.error.CuboidException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
  private static ObjectDefinition.Storable definition(String sql) {
    return (ObjectDefinition.Storable) ((Command.Create) Command.parse(sql)).definition();
  }

  @ParameterizedTest
  @ValueSource(strings = {"backup", "optimize", "rollup_of", "verify", "source", "report", "fact"})
  void theWordsOfStatementsStayFreeAsNames(String word) {
    assertThat(((Command.Drop) Command.parse("drop table " + word)).name().toString())
        .isEqualTo(word);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r", "\t"})
  void aDefinitionKeepsItsTextWithoutWhatFollowsIt(String space) {
    String query = "SELECT ';' /* one */" + space + "AS a";
    assertThat(
            definition("CREATE" + space + "VIEW v" + space + "AS " + query + " ; -- done").body())
        .isEqualTo("AS " + query);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t (\"a\"\"b\" INT NOT NULL, c DECIMAL(9, 2)) ORDER BY c",
        "CREATE SOURCE s TYPE csv OPTIONS (PATH = 'it''s', header)",
        "CREATE CUBE c AS FACT f (FROM t DIMENSIONS (d) MEASURES (sum(x) AS x)) TIME d",
        "CREATE ROLLUP r ON c GROUP BY CUBE (a, b) MAX AGE '1 day 2 hours'",
        "CREATE WIDE TABLE w PARTITION BY (d) AS SELECT a.* FROM s.a LINK s.b ON a.k = b.k"
      })
  void theStoredTextParsesToItself(String sql) {
    String stored = definition(sql).sql("my name");
    assertThat(definition(stored).sql("my name")).isEqualTo(stored);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER u PASSWORD hunter2",
        "CREATE USER u PASSWORD 'a'hunter2'",
        "CREATE USER u PASSWORD 'a' hunter2",
        "CREATE SOURCE s TYPE mysql OPTIONS (password 'a'hunter2'b')"
      })
  void aSyntaxErrorRepeatsNoPartOfASecret(String sql) {
    assertThatThrownBy(() -> Command.parse(sql))
        .isInstanceOf(CuboidException.class)
        .hasMessageNotContaining("hunter2");
  }
}
