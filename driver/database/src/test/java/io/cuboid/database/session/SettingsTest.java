package io.cuboid.database.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource({"512MB, 536870912", "1.5 gb, 1610612736", "2KiB, 2048", "4k, 4096", "100, 100"})
  void readsSizes(String text, long bytes) {
    assertThat(Settings.of(Map.of("memory_limit", text), Map.of()).memoryLimit()).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({
    "memory_limit, 0MB",
    "memory_limit, lots",
    "threads, -1",
    "threads, 99999999999999999999",
    "read_only, ture",
    "create, ''"
  })
  void refusesBadValues(String name, String value) {
    assertThatThrownBy(() -> Settings.of(Map.of(name, value), Map.of()))
        .hasMessageContainingAll(name + " must be", "not '" + value + "'");
  }

  @Test
  void onlyTheUrlRefusesUnknownNames() {
    assertThatThrownBy(() -> Settings.of(Map.of("readonly", "true"), Map.of()))
        .hasMessageContaining("did you mean 'read_only'");
    Settings settings =
        Settings.of(
            Map.of("THREADS", "3"), Map.of("threads", "5", "ApplicationName", "x", "create", ""));
    assertThat(settings.threads()).isEqualTo(3);
    assertThat(settings.create()).isFalse();
  }
}
