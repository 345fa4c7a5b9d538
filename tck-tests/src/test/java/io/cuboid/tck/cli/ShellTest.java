package io.cuboid.tck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.cli.StandardStreams;
import io.cuboid.cli.shell.InteractiveInput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.impl.DumbTerminal;
import org.jline.terminal.spi.SystemStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shell, with its keys fed to a terminal in memory. */
@Timeout(120)
class ShellTest {
  private static final String UP = "\u001bOA";

  @TempDir Path folder;
  private Path history;

  @BeforeEach
  void placeHistory() {
    history = folder.resolve("history");
  }

  private static DumbTerminal device(String keys, OutputStream echo) throws IOException {
    DumbTerminal device =
        new DumbTerminal(
            "test", "xterm", new ByteArrayInputStream(keys.getBytes(UTF_8)), echo, UTF_8);
    device.setSize(new Size(200, 50));
    return device;
  }

  private Outcome type(String keys) {
    InteractiveInput keyboard =
        new InteractiveInput(() -> device(keys, new ByteArrayOutputStream()), Optional.of(history));
    return Outcome.at(
        "",
        terminal -> terminal.attended(Optional.of(keyboard), Set.of()),
        "sql",
        folder.toString(),
        "--format",
        "csv");
  }

  @Test
  void aStatementSpansLinesAndAFailureEndsOnlyItself() {
    Outcome shell = type("SELEC;\rSELECT\r ';\r!!\\' AS a;\rexit\rSELECT 2;\r");

    assertThat(shell.status()).isZero();
    assertThat(shell.out()).isEqualTo("a\n\";\n!!\\\"\n");
    assertThat(shell.err()).contains("42601", "1 row in");
  }

  @Test
  void aLaterShellRecallsAWholeStatement() throws IOException {
    type("SELECT -- note\r'好  \\n' AS a;\rexit\r");

    assertThat(type(UP + "\r").out()).isEqualTo("a\n好  \\n\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE SOURCE s TYPE none OPTIONS (user 'bi', PASSWORD\r'hunter2')",
        "CREAT SOURCE s TYPE none OPTION (\"password\" = hunter2)",
        "CREATE SOURCE s TYPE none OPTIONS (password '${A}hunter2')",
        "CREATE SOURCE s TYPE none OPTIONS (password '${A}''hunter2')",
        "CREATE SOURCE s TYPE none OPTIONS (password '${A}', api_key 'hunter2')",
        "CREATE SOURCE s TYPE none OPTIONS (ssl_key 'hunter2')",
        "CREATE SOURCE s TYPE none OPTIONS (url 'x://h/d?user=bi&password=hunter2')",
        "CREATE SOURCE s TYPE none OPTIONS (url 'x://bi:hunter2@h')",
        "CREATE USER u PASSWORD 'hunter2'",
        "SET VARIABLE db_password = 'hunter2'"
      })
  void historyNeverHoldsASecret(String statement) throws IOException {
    Outcome shell = type("SELECT 1 AS a;\r" + statement + ";\r" + UP + "\r");

    assertThat(shell.out()).isEqualTo("a\n1\na\n1\n");
    assertThat(Files.readString(history)).contains("SELECT 1").doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE SOURCE s TYPE none OPTIONS (password '${A}', api_key '${B}');",
        "CREATE SOURCE s TYPE none OPTIONS (url 'x://bi:${A}@h:1/d?password=${B}&a=b');",
        "SELECT 1 FROM orders WHERE order_key = 'x';"
      })
  void historyKeepsWhatOnlyNamesASecret(String statement) throws IOException {
    type(statement + "\r");

    assertThat(Files.readString(history)).contains(statement);
  }

  @Test
  void aHistoryThatCannotBeWrittenIsAWarning() {
    history = folder.resolve("missing/history");

    Outcome shell = type("SELECT 1 AS a;\r" + UP + "\r");

    assertThat(shell.err()).contains("History will not be saved");
    assertThat(shell.out()).isEqualTo("a\n1\na\n1\n");
  }

  @Test
  void tabCompletesKeywordsTablesAndColumns() throws IOException {
    Files.writeString(folder.resolve("stores.csv"), "store city,面积\nOslo,7\n");

    Outcome shell =
        type(
            "CREATE TABLE customer AS SELECT 5 AS balance;\r"
                + "SELE\tbal\tfro\tcus\t;\r"
                + "SELECT * FROM file\tst\ts WHERE s.面\t= 7 AND s.sto\t= 'Oslo';\r");

    assertThat(shell.out()).as(shell.err()).isEqualTo("balance\n5\nstore city,面积\nOslo,7\n");
    assertThat(Files.readString(history))
        .contains("SELECT balance from customer", "files.stores s WHERE s.面积 = 7")
        .contains("s.\"store city\" = 'Oslo'");
  }

  @Test
  void longWorkShowsProgressAndCtrlCStopsOnlyThatInput() throws IOException {
    Files.writeString(
        folder.resolve("t.csv"),
        IntStream.range(0, 1_000)
            .mapToObj(String::valueOf)
            .collect(Collectors.joining("\n", "n\n", "\n")));
    String endless = "SELECT max(a.n * b.n + c.n * d.n) FROM t a, t b, t c, t d";
    DumbTerminal device =
        device(endless + "; SELECT 1 AS a;\rSELECT 2 AS b;\r", new ByteArrayOutputStream());
    StringWriter screen =
        new StringWriter() {
          private boolean pressed;

          @Override
          public void flush() {
            if (!pressed && toString().contains(",000 rows")) {
              pressed = true;
              device.raise(Signal.INT);
            }
          }
        };

    Outcome shell =
        Outcome.at(
            "",
            plain ->
                new StandardStreams(
                    plain.in(),
                    plain.out(),
                    new PrintWriter(screen, true),
                    Optional.of(new InteractiveInput(() -> device, Optional.empty())),
                    Set.of(SystemStream.values())),
            "sql",
            folder.toString(),
            "--format",
            "csv");

    assertThat(shell.out()).isEqualTo("b\n2\n");
    assertThat(screen.toString()).containsPattern("\r\\d+ s: \\d,000 rows.*\r +\rError 57014");
  }
}
