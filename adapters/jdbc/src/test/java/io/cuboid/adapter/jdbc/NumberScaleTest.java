package io.cuboid.adapter.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.type.Type;
import java.util.OptionalInt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumberScaleTest {
  @ParameterizedTest
  @CsvSource({
    "38, 30,   , 30", "38, 30,  5, 30", "65, 30,   , 18", "65, 30, 25, 25",
    "40, 30,   , 28", "65,  2,   ,  2", "65,  2, 10,  2", "39,  0,   ,  0"
  })
  void onlyAWiderNumberGivesUpDigitsAfterThePoint(
      int precision, int scale, Integer option, int kept) {
    NumberScale rule =
        new NumberScale(option == null ? OptionalInt.empty() : OptionalInt.of(option));
    assertThat(rule.declared(precision, scale)).isEqualTo(Type.decimal(Type.MAX_DIGITS, kept));
  }
}
