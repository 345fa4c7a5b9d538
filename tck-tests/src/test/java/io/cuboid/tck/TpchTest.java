package io.cuboid.tck;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.tck.script.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries give DuckDB's answers. */
class TpchTest {
  private static final double SCALE = 0.1;

  @TempDir static Path folder;
  private static Oracle oracle;

  @BeforeAll
  static void load() throws IOException, SQLException {
    oracle = new Oracle(Mode.DEFAULT.open(folder));
    for (Tpch.TableFile table : Tpch.generate(SCALE, folder)) {
      oracle.execute(table.create());
      oracle.executeInDuckDb(
          "COPY %s FROM '%s' (DELIMITER '|', HEADER)".formatted(table.name(), table.file()));
      oracle.executeInCuboid(table.insert());
    }
  }

  @AfterAll
  static void close() throws SQLException {
    oracle.close();
  }

  static IntStream numbers() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest(name = "Q{0}")
  @MethodSource("numbers")
  void query(int number) throws IOException, SQLException {
    List<String> statements = Tpch.statements(number);
    for (String view : statements.subList(0, statements.size() - 1)) {
      oracle.execute(view);
    }
    String query = statements.get(statements.size() - 1);
    Rows expected = Rows.of(oracle.duckDb(), query);

    assertThat(expected.values()).isNotEmpty();
    assertThat(oracle.difference(query, expected)).as("Q%d", number).isEmpty();
  }
}
