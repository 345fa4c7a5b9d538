package io.cuboid.engine.scalar.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import java.util.Objects;
import java.util.Optional;

/** A regular expression in RE2's syntax, as in DuckDB. Matching never backtracks. */
public final class Regex {
  private final Pattern pattern;
  private final boolean global;
  private final Cancellation cancellation;

  /**
   * Even linear time is long for megabytes of text, so reading this text checks for cancellation.
   */
  private record CancellableText(String text, Cancellation cancellation) implements CharSequence {
    @Override
    public char charAt(int index) {
      cancellation.check();
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** The options are letters: {@code i}, {@code c}, {@code s}, {@code m} and {@code g}. */
  public Regex(String source, String options, Cancellation cancellation) {
    this.cancellation = cancellation;
    int flags = 0;
    for (int option : options.codePoints().toArray()) {
      flags =
          switch (option) {
            case 'i' -> flags | Pattern.CASE_INSENSITIVE;
            case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
            case 's' -> flags | Pattern.DOTALL;
            case 'm' -> flags | Pattern.MULTILINE;
            case 'g' -> flags;
            default ->
                throw SqlState.BAD_ARGUMENT.error(
                    "Unknown option '"
                        + Character.toString(option)
                        + "' of a regular expression; the options are i, c, s, m and g");
          };
    }
    global = options.contains("g");
    RegexLimits.check(source);
    try {
      pattern = Pattern.compile(source, flags);
    } catch (PatternSyntaxException invalid) {
      throw SqlState.BAD_ARGUMENT.error(
          "Invalid regular expression '" + source + "': " + invalid.getDescription(), invalid);
    } catch (StackOverflowError tooDeep) {
      throw RegexLimits.exceeded();
    }
  }

  private Matcher matcher(String text) {
    return pattern.matcher(new CancellableText(text, cancellation));
  }

  public boolean occursIn(String text) {
    return matcher(text).find();
  }

  public boolean matchesAll(String text) {
    return matcher(text).matches();
  }

  public long count(String text) {
    Matcher match = matcher(text);
    long count = 0;
    for (int from = 0; from <= text.length() && match.find(from); from = after(match, text)) {
      count++;
    }
    return count;
  }

  public long position(String text) {
    Matcher match = matcher(text);
    return match.find() ? text.codePointCount(0, match.start()) + 1 : 0;
  }

  /** A group of the first match, or all of it for 0. */
  public Optional<String> group(String text, long group) {
    Matcher match = matcher(text);
    return match.find() ? Optional.ofNullable(match.group(checked(group))) : Optional.empty();
  }

  public String replace(String text, String replacement) {
    Matcher match = matcher(text);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int from = 0; from <= text.length() && match.find(from); from = after(match, text)) {
      // An empty match just where the last one ended does not count.
      if (from == 0 || match.end() > copied) {
        result.append(text, copied, match.start());
        expand(replacement, match, result);
        copied = match.end();
      }
      if (!global) {
        break;
      }
    }
    return result.append(text, copied, text.length()).toString();
  }

  /** Where to look for the next match, which is never between the halves of a character. */
  private static int after(Matcher match, String text) {
    int end = match.end();
    if (end > match.start()) {
      return end;
    }
    return end == text.length() ? end + 1 : text.offsetByCodePoints(end, 1);
  }

  private void expand(String replacement, Matcher match, StringBuilder result) {
    for (int at = 0; at < replacement.length(); at++) {
      char next = at + 1 < replacement.length() ? replacement.charAt(at + 1) : 0;
      if (replacement.charAt(at) != '\\') {
        result.append(replacement.charAt(at));
      } else if (next >= '0' && next <= '9') {
        result.append(Objects.requireNonNullElse(match.group(checked(next - '0')), ""));
        at++;
      } else {
        result.append('\\');
        at += next == '\\' ? 1 : 0;
      }
      KernelOutput.checkLength(result.length());
    }
  }

  private int checked(long group) {
    if (group < 0 || group > pattern.groupCount()) {
      throw SqlState.BAD_ARGUMENT.error(
          "The regular expression '" + pattern.pattern() + "' has no group " + group);
    }
    return (int) group;
  }
}
