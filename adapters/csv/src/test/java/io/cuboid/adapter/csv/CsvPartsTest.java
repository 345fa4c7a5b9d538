package io.cuboid.adapter.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.vector.Batch;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQL cannot reach: tiny parts, and files that change between two steps of a query. */
class CsvPartsTest {
  private static final List<String> PIECES =
      List.of("a", "bc", "中", "\"", "\n", "\r\n", "\r", ",", "1,2\n", " ");
  private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r", "\n\n");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "GBK", "UTF-16"})
  void partsHoldEveryRowOnceWhereverLinesBreak(String encoding) throws IOException {
    for (int seed = 0; seed < 10; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder("note,id\n");
      List<List<Object>> expected = new ArrayList<>();
      for (long id = 0; id < 8_000; id++) {
        StringBuilder note = new StringBuilder();
        random
            .ints(random.nextInt(8), 0, PIECES.size())
            .forEach(piece -> note.append(PIECES.get(piece)));
        expected.add(Arrays.asList(note.isEmpty() ? null : note.toString(), id));
        text.append('"').append(note.toString().replace("\"", "\"\"")).append("\",").append(id);
        text.append(LINE_ENDS.get(seed < 4 ? seed : random.nextInt(4)));
      }
      Files.writeString(folder.resolve("t.csv"), text, Charset.forName(encoding));

      Splits splits = open(table(Map.of("encoding", encoding), 1 + random.nextInt(9_000)));

      assertThat(splits.count() > 5).isEqualTo(!encoding.equals("UTF-16"));
      assertThat(rows(splits)).as("seed %d", seed).isEqualTo(expected);
    }
  }

  /** Each file is plain but for a few odd cells, any of which may change a type or be refused. */
  @Test
  void sniffingInManyPartsFindsWhatOnePassDoes() throws IOException {
    List<String> odd =
        List.of(
            "12345678901234567890",
            "0.125",
            "\"1,5\"",
            "\"1,234\"",
            "1e3",
            "007",
            "NA",
            "",
            "x",
            "true",
            "555 123 456",
            "03/04/2021",
            "13/04/2021",
            "03/04/21",
            "2020-01-01 10:00",
            "\"a\nb\"",
            "1,2",
            "\"open",
            "Total");
    Set<String> outcomes = new HashSet<>();
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder("n,day,none\n");
      for (int row = 0; row < 300; row++) {
        String[] cells = {Integer.toString(1000 + row), "2020-01-" + (10 + row % 20), ""};
        if (random.nextInt(150) == 0) {
          cells[random.nextInt(cells.length)] = odd.get(random.nextInt(odd.size()));
        }
        text.append(String.join(",", cells)).append(LINE_ENDS.get(random.nextInt(4)));
      }
      text.append(seed % 10 == 0 ? "Total,," + "\n".repeat(seed * 5) : "");
      Files.writeString(folder.resolve("t.csv"), text);
      Map<String, String> options = seed % 3 == 0 ? Map.of("types", "n DOUBLE") : Map.of();

      String inOnePass = outcome(options, Integer.MAX_VALUE);
      assertThat(outcome(options, 50 + random.nextInt(500)))
          .as("seed %d", seed)
          .isEqualTo(inOnePass);
      outcomes.add(inOnePass);
    }
    assertThat(outcomes).hasSizeGreaterThan(100);
  }

  private String outcome(Map<String, String> options, int partBytes) {
    try {
      Table table = table(options, partBytes);
      return List.of(
              table.columns(),
              table.whyText(0),
              table.whyText(1),
              table.whyText(2),
              rows(open(table)))
          .toString();
    } catch (CuboidException e) {
      return e.getMessage();
    }
  }

  @Test
  void anErrorInALaterPartNamesItsRowInTheFile() throws IOException {
    Files.writeString(
        folder.resolve("t.csv"), "a,b\r\n" + "\"x\r\ny\",1\r\n\r\n".repeat(9_000) + "z,oops\r\n");

    assertThatThrownBy(() -> rows(open(table(Map.of("types", "b INT"), 100))))
        .hasMessageContaining("t.csv, row 27002: 'oops' in column 'b' is no INTEGER");
  }

  @Test
  void aFileThatChangesAfterItsTypesWereFoundIsAnError() throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "a,b\n1,2\n");
    FileTime modified = Files.getLastModifiedTime(file);
    Table table = table(Map.of(), 100);
    Splits opened = open(table);

    Files.setLastModifiedTime(Files.writeString(file, "b,a\n1,2\n"), modified);

    assertThatThrownBy(() -> rows(opened)).hasMessageContaining("t.csv changed");
    assertThatThrownBy(() -> open(table)).hasMessageContaining("t.csv changed");
    assertThat(Source.of(table).table("t").orElseThrow().columns().get(0).name()).isEqualTo("b");
  }

  @Test
  void anUnchangedFileIsSniffedOnce() throws IOException {
    Files.writeString(folder.resolve("t.csv"), "a,b\n1,2\n");
    CsvTable first = (CsvTable) table(Map.of(), 100);
    CsvTable second = (CsvTable) first.source().table("T").orElseThrow();

    assertThat(second.members().get(0).sniffed()).isSameAs(first.members().get(0).sniffed());
  }

  @Test
  void findingTheTypesCanBeCancelled() throws IOException {
    Files.writeString(folder.resolve("t.csv"), "a,b\n1,2\n");
    Cancellation cancellation = new Cancellation();
    cancellation.cancel("Enough");

    assertThatThrownBy(() -> cancellation.during(() -> table(Map.of(), 100))).hasMessage("Enough");
    assertThat(table(Map.of(), 100).columns()).hasSize(2);
  }

  private Table table(Map<String, String> options, int partBytes) {
    Map<String, String> all = new HashMap<>(options);
    all.put("path", ".");
    SourceDefinition definition = new SourceDefinition("files", "csv", all, folder, ZoneOffset.UTC);
    return new CsvSource(definition, partBytes).table("t").orElseThrow();
  }

  private static Splits open(Table table) {
    PushdownResult answer = Source.of(table).offer(new Plan.Scan(table, List.of(0, 1), Hints.NONE));
    return ((PushdownResult.Exact) answer)
        .handle()
        .open(new ScanContext(null, 100, new Cancellation()));
  }

  private static List<List<Object>> rows(Splits splits) {
    List<List<Object>> rows = new ArrayList<>();
    try (Cursor cursor = splits.cursor()) {
      for (int split = 0; split < splits.count(); split++) {
        cursor.start(split);
        for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
          for (int row = 0; row < batch.size(); row++) {
            rows.add(Arrays.asList(batch.column(0).get(row), batch.column(1).get(row)));
          }
        }
      }
    }
    return rows;
  }
}
