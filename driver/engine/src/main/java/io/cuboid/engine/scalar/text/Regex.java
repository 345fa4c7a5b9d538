package io.cuboid.engine.scalar.text;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.cuboid.engine.scalar.kernel.KernelOperand;
import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;

/** A regular expression in RE2's syntax, as in DuckDB. One thread owns it. */
public final class Regex {
  private final Pattern pattern;
  private final boolean global;
  private final RegexMatcher matcher;

  /** The options are letters: {@code i}, {@code c}, {@code s}, {@code m} and {@code g}. */
  public Regex(String source, String options, Cancellation cancellation) {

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
    matcher = new RegexMatcher(pattern, cancellation);
  }

  public boolean occursIn(KernelOperand text, int row) {
    return on(text, row).find(text.start(row));
  }

  public boolean matchesAll(KernelOperand text, int row) {
    return on(text, row).matchesAll();
  }

  public long count(KernelOperand text, int row) {
    long count = 0;
    for (boolean found = occursIn(text, row); found; found = findNext(text, row)) {
      count++;
    }
    return count;
  }

  public long position(KernelOperand text, int row) {
    return occursIn(text, row)
        ? Utf8.length(text.data(), text.start(row), matcher.start(0)) + 1
        : 0;
  }

  /** Appends a group of the first match, or all of it for 0. Returns whether there is a match. */
  public boolean extract(KernelOperand text, int row, long group, KernelOutput out) {
    boolean found = occursIn(text, row);
    if (found) {
      appendGroup(text, row, group, out);
    }
    return found;
  }

  public void replace(KernelOperand text, int row, KernelOperand replacement, KernelOutput out) {
    int copied = text.start(row);
    boolean first = true;
    for (boolean found = occursIn(text, row); found; found = global && findNext(text, row)) {
      // An empty match just where the last one ended does not count.
      if (first || matcher.end(0) > copied) {
        out.append(row, text.data(), copied, matcher.start(0));
        expand(text, row, replacement, out);
        copied = matcher.end(0);
      }
      first = false;
    }
    out.append(row, text.data(), copied, text.end(row));
  }

  private RegexMatcher on(KernelOperand text, int row) {
    matcher.reset(text.data(), text.start(row), text.end(row));
    return matcher;
  }

  /** Looks on from the end of the last match, or from a character later if that was empty. */
  private boolean findNext(KernelOperand text, int row) {
    int end = matcher.end(0);
    if (end > matcher.start(0)) {
      return matcher.find(end);
    }
    return end < text.end(row) && matcher.find(Utf8.next(text.data(), end, text.end(row)));
  }

  private void expand(KernelOperand text, int row, KernelOperand replacement, KernelOutput out) {
    byte[] data = replacement.data();
    int copied = replacement.start(row);
    int end = replacement.end(row);
    for (int at = copied; at + 1 < end; at++) {
      boolean isGroup = data[at + 1] >= '0' && data[at + 1] <= '9';
      if (data[at] == '\\' && (isGroup || data[at + 1] == '\\')) {
        out.append(row, data, copied, isGroup ? at : at + 1);
        if (isGroup) {
          appendGroup(text, row, data[at + 1] - '0', out);
        }
        copied = ++at + 1;
      }
    }
    out.append(row, data, copied, end);
  }

  private void appendGroup(KernelOperand text, int row, long group, KernelOutput out) {
    int start = matcher.start(checked(group));
    if (start >= 0) {
      out.append(row, text.data(), start, matcher.end((int) group));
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
