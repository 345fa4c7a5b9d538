package io.cuboid.jdbc.catalog;

import io.cuboid.spi.type.Names;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A metadata search pattern: {@code %}, {@code _} and {@code \}. Like names, it ignores case. */
final class SearchPattern {
  private static final int ANY_ONE = -1;
  private static final int ANY_MANY = -2;

  private final int[] symbols;

  /** A null pattern matches everything. */
  SearchPattern(@Nullable String pattern) {
    int[] typed = Names.key(pattern == null ? "%" : pattern).codePoints().toArray();
    IntStream.Builder read = IntStream.builder();
    for (int at = 0; at < typed.length; at++) {
      read.add(
          switch (typed[at]) {
            case '%' -> ANY_MANY;
            case '_' -> ANY_ONE;
            case '\\' -> at + 1 < typed.length ? typed[++at] : '\\';
            default -> typed[at];
          });
    }
    symbols = read.build().toArray();
  }

  /** Whether it asks for one name. Tools leave {@code _} unescaped, so only {@code %} counts. */
  boolean namesOne() {
    return Arrays.stream(symbols).noneMatch(symbol -> symbol == ANY_MANY);
  }

  boolean matches(String name) {
    int[] text = Names.key(name).codePoints().toArray();
    // reached[n]: the symbols so far can match the first n characters.
    boolean[] reached = new boolean[text.length + 1];
    reached[0] = true;
    for (int symbol : symbols) {
      boolean[] next = new boolean[reached.length];
      next[0] = reached[0] && symbol == ANY_MANY;
      for (int n = 1; n < next.length; n++) {
        next[n] =
            symbol == ANY_MANY
                ? reached[n] || next[n - 1]
                : reached[n - 1] && (symbol == ANY_ONE || symbol == text[n - 1]);
      }
      reached = next;
    }
    return reached[text.length];
  }
}
