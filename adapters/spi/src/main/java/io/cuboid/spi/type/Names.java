package io.cuboid.spi.type;

import io.cuboid.spi.error.SqlState;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Names ignore case and keep their spelling. */
public final class Names {
  private Names() {}

  /**
   * The form under which equal names are one map key. Two names have the same key exactly when
   * {@link String#equalsIgnoreCase} holds, so case is folded letter by letter, and ß is not ss.
   */
  public static String key(String name) {
    StringBuilder upper = new StringBuilder(name.length());
    for (int at = 0; at < name.length(); ) {
      int letter = name.codePointAt(at);
      // The detour through lower case joins capitals that share a small letter, as İ and I do.
      upper.appendCodePoint(
          Character.toUpperCase(Character.toLowerCase(Character.toUpperCase(letter))));
      at += Character.charCount(letter);
    }
    return upper.toString().toLowerCase(Locale.ROOT);
  }

  /** The candidate spelt exactly so, or else the only one that differs just by case. */
  public static Optional<String> find(String name, Collection<String> candidates) {
    if (candidates.contains(name)) {
      return Optional.of(name);
    }
    List<String> matches = candidates.stream().filter(name::equalsIgnoreCase).toList();
    if (matches.size() > 1) {
      throw SqlState.AMBIGUOUS_NAME.error(
          "'" + name + "' could mean any of " + matches + "; spell it as one of them");
    }
    return matches.stream().findFirst();
  }

  /** The end of a message about an unknown name: {@code "; did you mean 'x'?"}, or nothing. */
  public static String suggestion(String misspelt, Collection<String> candidates) {
    int best = Math.max(2, misspelt.length() / 3) + 1;
    LevenshteinDistance bounded = new LevenshteinDistance(best);
    String suggestion = "";
    for (String candidate : candidates) {
      int distance = bounded.apply(key(misspelt), key(candidate));
      if (distance >= 0 && distance < best) {
        best = distance;
        suggestion = "; did you mean '" + candidate + "'?";
      }
    }
    return suggestion;
  }
}
