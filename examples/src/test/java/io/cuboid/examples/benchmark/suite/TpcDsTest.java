package io.cuboid.examples.benchmark.suite;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TpcDsTest {
  @Test
  void everyColumnEndsTheOutermostOrder() {
    assertThat(TpcDs.breakTies("select a, b from t order by f(b) desc\nlimit 100\n", 2))
        .isEqualTo("select a, b from t order by f(b) desc, 1, 2\nlimit 100");
    assertThat(TpcDs.breakTies("select rank() over (order by a) from t\n", 1))
        .isEqualTo("select rank() over (order by a) from t\nORDER BY 1");
  }

  @Test
  void sparksSpellingsBecomeStandard() {
    assertThat(TpcDs.standard("select d + interval 30 days as `due day`"))
        .isEqualTo("select d + INTERVAL '30' DAY as \"due day\"");
  }
}
