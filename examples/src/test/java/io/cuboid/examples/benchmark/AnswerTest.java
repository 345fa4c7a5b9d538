package io.cuboid.examples.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnswerTest {
  private static Answer row(Object... values) {
    return new Answer(List.of(Arrays.asList(values)));
  }

  @Test
  void theClassOfANumberAndADoublesLastDigitsDoNotCount() {
    Answer ours = row(7L, new BigDecimal("1.50"), 0.1 + 0.2, -0.0, null);
    Answer theirs = row(BigInteger.valueOf(7), new BigDecimal("1.5"), 0.3, 0.0, null);
    assertThat(ours.difference(theirs)).isEmpty();
  }

  @Test
  void everyOtherDifferenceDoes() {
    assertThat(row(1, 0.3).difference(row(1, 0.3000001)))
        .contains("row 1: [1, 0.3] against [1, 0.3000001]");
    assertThat(row(Long.MAX_VALUE).difference(row(Long.MAX_VALUE - 1))).isPresent();
    assertThat(row(1, null).difference(row(1, "null"))).isPresent();
    assertThat(row(1).difference(row(1, 2))).isPresent();
    assertThat(row(1).difference(new Answer(List.of()))).contains("1 rows against 0");
  }
}
