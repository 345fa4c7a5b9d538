package io.cuboid.examples.loading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.cli.Main;
import io.cuboid.cli.StandardStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the scripts in the folder loading as their comments say to. */
class LoadingScriptsTest {
  private static final String LOADED =
      "1,2026-03-01,Oslo,1.00 2,2026-03-02,北京,2.00 3,2026-03-03,Rome,3.00";

  @TempDir Path folder;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @BeforeEach
  void loadThreeDays() throws IOException {
    Files.createDirectory(folder.resolve("drops"));
    int day = 1;
    for (String row : LOADED.split(" ", -1)) {
      drop("orders-2026-03-0" + day++, row);
      assertThat(append("2026-03-0" + day)).as(err.toString(UTF_8)).isZero();
    }
  }

  @Test
  void aDayLoadedTwiceIsThereOnceAndTheRunIsSilent() {
    assertThat(append("2026-03-03")).isZero();

    assertThat(out.size() + err.size()).isZero();
    assertThat(orders()).isEqualTo(LOADED);
  }

  @Test
  void aMissingFileOrARowOfAnotherDayChangesNothing() throws IOException {
    assertThat(append("2026-03-05")).isEqualTo(1);
    drop("orders-2026-03-04", "4,2026-03-04,Oslo,4 5,2026-03-01,Oslo,5");
    assertThat(append("2026-03-05")).isEqualTo(1);

    assertThat(orders()).isEqualTo(LOADED);
  }

  @Test
  void aBackFillReplacesItsDaysAndDropsTheStagedRows() throws IOException {
    assertThat(backFill("2,2026-03-02,Bern,20 4,2026-03-03,Rome,40"))
        .as(err.toString(UTF_8))
        .isZero();

    assertThat(orders())
        .isEqualTo("1,2026-03-01,Oslo,1.00 2,2026-03-02,Bern,20.00 4,2026-03-03,Rome,40.00");
    assertThat(sql("-e", "SELECT * FROM orders_staged")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                          | each day from 2026-03-02 to 2026-03-03
          2,2026-03-02,Bern,20                        | each day from 2026-03-02 to 2026-03-03
          2,2026-03-02,Bern,20 4,2026-03-04,Rome,40   | each day from 2026-03-02 to 2026-03-03
          2,2026-03-02,Bern,20 2,2026-03-03,Rome,40   | An id is missing or repeated
          2,2026-03-02,Bern,20 4,2026-03-03,Rome,-1   | An amount is negative
          2,2026-03-02,Bern,20 1,2026-03-03,Rome,40   | An id belongs to an order on another day
          """)
  void aFailedCheckStopsTheBackFill(String rows, String complaint) throws IOException {
    assertThat(backFill(rows)).isEqualTo(1);

    assertThat(err.toString(UTF_8)).contains("Error 22000", "back-fill.sql", complaint);
    assertThat(orders()).isEqualTo(LOADED);
  }

  private void drop(String name, String rows) throws IOException {
    String csv = "id,placed_on,city,amount\n" + rows.replace(' ', '\n');
    Files.writeString(folder.resolve("drops/" + name + ".csv"), csv);
  }

  private int append(String runDate) {
    return sql("-f", "loading/daily-append.sql", "--var", "run_date=" + runDate);
  }

  private int backFill(String rows) throws IOException {
    drop("corrected", rows);
    return sql(
        "-f",
        "loading/back-fill.sql",
        "--var=file=drops/corrected.csv",
        "--var=first_day=2026-03-02",
        "--var=last_day=2026-03-03");
  }

  private String orders() {
    assertThat(sql("--format", "csv", "-e", "SELECT * FROM orders ORDER BY id")).isZero();
    return String.join(" ", out.toString(UTF_8).lines().skip(1).toList());
  }

  private int sql(String... options) {
    out.reset();
    err.reset();
    List<String> arguments = new ArrayList<>(List.of("sql", folder.toString()));
    arguments.addAll(List.of(options));
    StandardStreams terminal = StandardStreams.of(InputStream.nullInputStream(), out, err);
    return Main.run(terminal, arguments.toArray(String[]::new));
  }
}
