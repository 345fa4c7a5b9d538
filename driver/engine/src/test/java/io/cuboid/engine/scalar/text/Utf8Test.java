package io.cuboid.engine.scalar.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
  @Test
  void findsWhatStringDoesWithinAnyRange() {
    Random random = new Random(1);
    byte[] alphabet = {'a', 'b', '`', 0, 1, (byte) 0xE1};
    for (int round = 0; round < 20_000; round++) {
      byte[] data = new byte[random.nextInt(40)];
      byte[] needle = new byte[1 + random.nextInt(4)];
      int variety = 1 + random.nextInt(alphabet.length);
      for (byte[] bytes : List.of(data, needle)) {
        for (int at = 0; at < bytes.length; at++) {
          bytes[at] = alphabet[random.nextInt(variety)];
        }
      }
      int end = random.nextInt(data.length + 1);
      int start = random.nextInt(end + 1);

      assertThat(Utf8.indexOf(data, start, end, needle, 0, needle.length))
          .isEqualTo(latin(data).substring(0, end).indexOf(latin(needle), start));
      assertThat(Utf8.skipTo(data, start, end, needle[0]))
          .isEqualTo(
              (latin(data).substring(0, end) + latin(needle)).indexOf(needle[0] & 0xFF, start));
    }
  }

  private static String latin(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
