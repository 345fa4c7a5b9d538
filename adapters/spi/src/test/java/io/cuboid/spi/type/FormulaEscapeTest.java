package io.cuboid.spi.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaEscapeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "=1+1",
        "=1",
        "+A1",
        "-A1",
        "-1+1",
        "+1+SUM(A1)",
        "@SUM(A1)",
        " =1",
        "\n=1",
        "\u00a0=1",
        "\tx",
        "\rx",
        "＝1",
        "- milk",
        "+E1+E2",
        "-E1",
        "+$E1",
        "'=1"
      })
  void escapes(String text) {
    assertThat(FormulaEscape.escape(text)).isEqualTo("'" + text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a=1",
        "'tis",
        "'007",
        "-1",
        "-1,234.50",
        "-1.5e-7",
        "+3%",
        "-$5",
        "-7,25 €",
        "+4930123456",
        "+1 (555) 010-0100",
        "+49 30/123456",
        "-",
        "---"
      })
  void leaves(String text) {
    assertThat(FormulaEscape.escape(text)).isEqualTo(text);
  }

  @Test
  void aReaderCanAlwaysUndoIt() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(5), 0, 9).forEach(at -> text.append("'=+-@ \t1a".charAt(at)));
      String written = FormulaEscape.escape(text.toString());

      assertThat(FormulaEscape.isEscaped(written) ? written.substring(1) : written)
          .isEqualTo(text.toString());
    }
  }
}
