package io.cuboid.engine.scalar.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.cuboid.spi.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whichever way a text is matched, each match and each group is the one that RE2/J finds. */
class RegexMatcherTest {
  private static final String[] ATOMS = {
    "a",
    "b",
    "ab",
    "k",
    "S",
    "é",
    "😀",
    "/",
    " ",
    "\\.",
    "\\n",
    ".",
    "[ab]",
    "[^a]",
    "[^/é]",
    "[a-k]",
    "[à-ü]",
    "[a-]",
    "[-a]",
    "[a-b-1]",
    "[\\w.]",
    "[^\\d]",
    "\\d",
    "\\w",
    "\\W",
    "\\s",
    "\\S",
    "^",
    "$",
    "\\b",
    "\\B",
    "\\A",
    "\\z",
    "]",
    "\\pL",
    "[[:alpha:]]",
    "a{",
    "()"
  };
  private static final String[] REPEATS = {
    "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,}", "{1,3}?", "{0}"
  };
  private static final String[] LETTERS = {
    "a", "a", "a", "b", "b", "A", "k", "s", "\u212A", "ſ", "é", "É", "😀", "/", ".", " ", "\n", "1",
    "-", "_", "\u000B"
  };

  private final Random random = new Random(11);

  @Test
  void agreesWithRe2OnRandomExpressions() {
    int quick = 0;
    int slow = 0;
    for (int round = 0; round < Integer.getInteger("rounds", 4_000); round++) {
      Pattern pattern;
      try {
        pattern =
            Pattern.compile(
                (random.nextInt(20) == 0 ? "(?i)" : "") + expression(2),
                random.nextBoolean() ? 0 : random.nextInt(8));
      } catch (PatternSyntaxException invalid) {
        continue;
      }
      RegexMatcher matcher = new RegexMatcher(pattern, new Cancellation());
      for (int texts = 0; texts < 8; texts++) {
        StringBuilder text = new StringBuilder();
        int variety = 4 + random.nextInt(LETTERS.length - 3);
        random.ints(random.nextInt(12), 0, variety).forEach(letter -> text.append(LETTERS[letter]));
        compare(pattern, matcher, text.toString());
        quick += matcher.fellBack() ? 0 : 1;
        slow += matcher.fellBack() ? 1 : 0;
      }
    }
    assertThat(quick).isGreaterThan(10_000);
    assertThat(slow).isGreaterThan(1_000);
  }

  @Test
  void commonExpressionsNeedNoFallback() {
    String url = "https://www.example.org/путь/2024/some-long-title-of-a-page?id=12345&ref=mail";
    for (String source :
        List.of(
            "^https?://(?:www\\.)?([^/]+)/.*$",
            ".*missing.*",
            "(?i)ID=(\\d+)",
            "[а-я]+",
            "\\w+@\\w+")) {
      Pattern pattern = Pattern.compile(source);
      RegexMatcher matcher = new RegexMatcher(pattern, new Cancellation());
      compare(pattern, matcher, url);
      assertThat(matcher.fellBack()).as(source).isFalse();
    }
  }

  @Test
  void changesOverInTheMiddleOfAText() {
    for (String source : List.of("é(😀)|(a+)+b|(c)", "é(😀)|(?:a|b)*(c)")) {
      Pattern pattern = Pattern.compile(source);
      RegexMatcher matcher = new RegexMatcher(pattern, new Cancellation());
      compare(pattern, matcher, "é😀 é😀" + "a".repeat(40_000) + "😀cé😀");
      assertThat(matcher.fellBack()).isTrue();
    }
  }

  private static void compare(Pattern pattern, RegexMatcher matcher, String text) {
    // The text lies between other bytes, as in a vector.
    byte[] data = ("a" + text + "b").getBytes(UTF_8);
    int end = data.length - 1;
    Matcher reference = pattern.matcher(text);
    List<Object> expected = new ArrayList<>(List.of(reference.matches()));
    matcher.reset(data, 1, end);
    List<Object> actual = new ArrayList<>(List.of(matcher.matchesAll()));
    matcher.reset(data, 1, end);
    for (int from = 0; ; ) {
      boolean found = reference.find(from);
      expected.add(found);
      actual.add(matcher.find(inBytes(text, from)));
      for (int group = 0; found && group <= pattern.groupCount(); group++) {
        expected.add(
            span(
                group, inBytes(text, reference.start(group)), inBytes(text, reference.end(group))));
        actual.add(span(group, matcher.start(group), matcher.end(group)));
      }
      if (!found || reference.end() == text.length()) {
        break;
      }
      from =
          reference.end() > reference.start()
              ? reference.end()
              : text.offsetByCodePoints(reference.end(), 1);
    }
    assertThat(actual)
        .as("'%s' with flags %d in '%s'", pattern, pattern.flags(), text)
        .isEqualTo(expected);
  }

  /** SQL cannot tell an empty group from one that took no part, and RE2/J confuses them too. */
  private static List<Integer> span(int group, int start, int end) {
    return group > 0 && start == end ? List.of() : List.of(start, end);
  }

  private static int inBytes(String text, int index) {
    return index < 0 ? -1 : 1 + text.substring(0, index).getBytes(UTF_8).length;
  }

  private String expression(int depth) {
    StringBuilder source = new StringBuilder();
    for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
      source.append(
          depth > 0 && random.nextInt(4) == 0
              ? (random.nextBoolean() ? "(" : "(?:") + expression(depth - 1) + ")"
              : ATOMS[random.nextInt(random.nextBoolean() ? 3 : ATOMS.length)]);
      source.append(random.nextInt(3) == 0 ? REPEATS[random.nextInt(REPEATS.length)] : "");
    }
    return random.nextInt(5) == 0 ? source + "|" + expression(depth) : source.toString();
  }
}
