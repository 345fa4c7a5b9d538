package io.cuboid.engine.scalar.text;

import com.google.re2j.Pattern;
import io.cuboid.engine.scalar.text.RegexNode.Anchor;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parses the common part of RE2's syntax. RE2/J has already accepted the expression, so anything
 * unexpected is no error: it is just left to RE2/J.
 */
final class RegexParser {
  private static final int MAX_LENGTH = 500;
  private static final java.util.regex.Pattern COUNTS =
      java.util.regex.Pattern.compile("\\{(0|[1-9]\\d{0,3})(,(0|[1-9]\\d{0,3})?)?}");
  private static final int[] DIGITS = {'0', '9'};
  private static final int[] SPACES = {'\t', '\n', '\f', '\r', ' ', ' '};
  private static final int[] WORD = {'0', '9', 'A', 'Z', '_', '_', 'a', 'z'};

  /** The only characters beyond ASCII whose other case is in it: those of k and of s. */
  private static final int KELVIN = 0x212A;

  private static final int LONG_S = 0x17F;

  private final String source;
  private int flags;
  private int at;
  private int groups;

  private static final class Uncommon extends RuntimeException {
    private static final long serialVersionUID = 1;

    Uncommon() {
      super(null, null, false, false);
    }
  }

  private RegexParser(Pattern pattern) {
    source = pattern.pattern();
    flags = pattern.flags();
  }

  /** The expression's tree, or null if it uses anything uncommon. */
  static @Nullable RegexNode parse(Pattern pattern) {
    RegexParser parser = new RegexParser(pattern);
    try {
      require(parser.source.length() <= MAX_LENGTH);
      if (parser.take("(?i)")) {
        parser.flags |= Pattern.CASE_INSENSITIVE;
      }
      RegexNode tree = parser.choices();
      require(parser.at == parser.source.length());
      return tree;
    } catch (Uncommon uncommon) {
      return null;
    }
  }

  private RegexNode choices() {
    List<RegexNode> parts = new ArrayList<>();
    while (at < source.length() && !sees("|") && !sees(")")) {
      parts.add(repeated(atom()));
    }
    RegexNode first = new RegexNode.Sequence(parts);
    return take("|") ? new RegexNode.Either(first, choices()) : first;
  }

  private RegexNode repeated(RegexNode body) {
    int min = sees("+") ? 1 : 0;
    int max = sees("?") ? 1 : RegexNode.UNBOUNDED;
    if (sees("{")) {
      Matcher counts = COUNTS.matcher(source).region(at, source.length());
      require(counts.lookingAt());
      min = Integer.parseInt(counts.group(1));
      max =
          counts.group(2) == null
              ? min
              : counts.group(3) == null ? max : Integer.parseInt(counts.group(3));
      at = counts.end();
    } else if (!take("*") && !take("+") && !take("?")) {
      return body;
    }
    // Where a repeat may take no text, backtracking and RE2 prefer different matches.
    require(!body.mayBeEmpty());
    return new RegexNode.Repeat(body, min, max, !take("?"));
  }

  private RegexNode atom() {
    int character = next();
    require("*+?{".indexOf(character) < 0);
    return switch (character) {
      case '(' -> group();
      case '[' -> characterClass();
      case '.' -> anyOf(has(Pattern.DOTALL) ? new int[0] : new int[] {'\n', '\n'}, true);
      case '^' -> has(Pattern.MULTILINE) ? Anchor.LINE_START : Anchor.TEXT_START;
      case '$' -> has(Pattern.MULTILINE) ? Anchor.LINE_END : Anchor.TEXT_END;
      case '\\' -> escape(next());
      default -> literal(character);
    };
  }

  private RegexNode group() {
    int number = take("?:") ? 0 : ++groups;
    RegexNode body = choices();
    require(take(")"));
    return number == 0 ? body : new RegexNode.Group(number, body);
  }

  private RegexNode escape(int letter) {
    return switch (letter) {
      case 'A' -> Anchor.TEXT_START;
      case 'z' -> Anchor.TEXT_END;
      case 'b' -> Anchor.WORD_BOUNDARY;
      case 'B' -> Anchor.NO_WORD_BOUNDARY;
      case 'd', 's', 'w' -> anyOf(named(letter), false);
      case 'D', 'S', 'W' -> anyOf(named(Character.toLowerCase(letter)), true);
      default -> literal(escaped(letter));
    };
  }

  private RegexNode characterClass() {
    boolean negated = take("^");
    IntStream.Builder bounds = IntStream.builder();
    require(!sees("]"));
    while (!take("]")) {
      if (take("\\d") || take("\\s") || take("\\w")) {
        IntStream.of(named(source.charAt(at - 1))).forEach(bounds);
        require(!sees("-") || sees("-]"));
      } else {
        int first = member();
        bounds.add(first).add(!sees("-]") && take("-") ? member() : first);
      }
    }
    return anyOf(bounds.build().toArray(), negated);
  }

  private int member() {
    require(!sees("[:"));
    return take("\\") ? escaped(next()) : next();
  }

  private static int[] named(int letter) {
    return letter == 'd' ? DIGITS : letter == 's' ? SPACES : WORD;
  }

  private static int escaped(int letter) {
    int control = "tnfr".indexOf(letter);
    require(control >= 0 || (letter < 128 && !Character.isLetterOrDigit(letter)));
    return control >= 0 ? "\t\n\f\r".charAt(control) : letter;
  }

  private RegexNode literal(int character) {
    return has(Pattern.CASE_INSENSITIVE)
        ? anyOf(new int[] {character, character}, false)
        : new RegexNode.Literal(character);
  }

  private RegexNode anyOf(int[] bounds, boolean negated) {
    IntStream.Builder all = IntStream.builder();
    IntStream.of(bounds).forEach(all);
    for (int i = 0; has(Pattern.CASE_INSENSITIVE) && i < bounds.length; i += 2) {
      require(bounds[i + 1] < 128);
      IntStream.rangeClosed(bounds[i], bounds[i + 1])
          .filter(Character::isLetter)
          .flatMap(RegexParser::otherCases)
          .forEach(other -> all.add(other).add(other));
    }
    return new RegexNode.AnyOf(new CharacterSet(all.build().toArray(), negated));
  }

  private static IntStream otherCases(int letter) {
    int other = letter ^ ('a' - 'A');
    return switch (Character.toLowerCase(letter)) {
      case 'k' -> IntStream.of(other, KELVIN);
      case 's' -> IntStream.of(other, LONG_S);
      default -> IntStream.of(other);
    };
  }

  private boolean has(int flag) {
    return (flags & flag) != 0;
  }

  private int next() {
    require(at < source.length());
    int character = source.codePointAt(at);
    at += Character.charCount(character);
    return character;
  }

  private boolean sees(String text) {
    return source.startsWith(text, at);
  }

  private boolean take(String text) {
    boolean seen = sees(text);
    at += seen ? text.length() : 0;
    return seen;
  }

  private static void require(boolean common) {
    if (!common) {
      throw new Uncommon();
    }
  }
}
