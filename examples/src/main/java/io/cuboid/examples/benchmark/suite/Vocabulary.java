package io.cuboid.examples.benchmark.suite;

import java.util.List;
import java.util.SplittableRandom;

/** Invented words, drawn as unevenly as those of a language. */
final class Vocabulary {
  private static final int WORDS = 65_535;

  /** Words for queries to search for. Each is a quarter as frequent as the one before. */
  private static final List<String> KNOWN = List.of("news", "photo", "travel", "recipe");

  private final String[] words = new String[WORDS];

  Vocabulary(String consonants, String vowels) {
    SplittableRandom random = new SplittableRandom(consonants.hashCode());
    for (int index = 0; index < WORDS; index++) {
      StringBuilder word = new StringBuilder();
      for (int syllables = random.nextInt(2, 4); syllables > 0; syllables--) {
        word.append(letter(random, consonants)).append(letter(random, vowels));
        if (random.nextInt(3) == 0) {
          word.append(letter(random, consonants));
        }
      }
      words[index] = word.toString();
    }
    for (int index = 0; index < KNOWN.size(); index++) {
      words[8 << (2 * index)] = KNOWN.get(index);
    }
  }

  String word(SplittableRandom random) {
    return words[Zipf.rank(random, WORDS) - 1];
  }

  /** Appends words with a separator between them. */
  StringBuilder append(StringBuilder text, SplittableRandom random, int count, char separator) {
    text.append(word(random));
    for (int more = 1; more < count; more++) {
      text.append(separator).append(word(random));
    }
    return text;
  }

  /** Earlier letters are more frequent. */
  private static char letter(SplittableRandom random, String letters) {
    return letters.charAt(
        Math.min(random.nextInt(letters.length()), random.nextInt(letters.length())));
  }
}
