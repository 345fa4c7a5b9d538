package io.cuboid.engine.scalar.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.cuboid.engine.scalar.text.Backtracker.Outcome;
import io.cuboid.spi.error.Cancellation;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matches of a regular expression in one text at a time, as positions in its UTF-8. A
 * {@link Backtracker} tries first. What it cannot do, or not quickly, goes to RE2/J, which finds
 * the same matches in linear time, but at many times the usual cost.
 */
final class RegexMatcher {
  private final Pattern pattern;
  private final Cancellation cancellation;
  private final int[] groups;
  private final @Nullable Backtracker backtracker;
  private byte[] data = {};
  private int start;
  private int end;

  /** Present once RE2/J has taken over the current text. */
  private @Nullable Matcher linear;

  /** Where its latest search began, in bytes and in UTF-16. */
  private int fromByte;

  private int fromChar;

  /** Linear time is still long for megabytes of text, so reading it checks for a cancel. */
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

  RegexMatcher(Pattern pattern, Cancellation cancellation) {
    this.pattern = pattern;
    this.cancellation = cancellation;
    groups = new int[2 * (pattern.groupCount() + 1)];
    RegexNode tree = RegexParser.parse(pattern);
    RegexProgram.Instruction[] program = tree == null ? null : RegexProgram.compile(tree);
    backtracker = program == null ? null : new Backtracker(program, groups);
  }

  void reset(byte[] text, int textStart, int textEnd) {
    data = text;
    start = textStart;
    end = textEnd;
    linear = null;
    if (backtracker != null) {
      backtracker.reset(text, start, end);
    }
  }

  boolean matchesAll() {
    Outcome outcome = backtracker == null ? Outcome.GAVE_UP : backtracker.matchAll();
    return outcome == Outcome.GAVE_UP ? linear().matches() : outcome == Outcome.MATCH;
  }

  /** Finds the leftmost match from a position, which is not before that of an earlier call. */
  boolean find(int from) {
    if (linear == null && backtracker != null) {
      Outcome outcome = backtracker.find(from);
      if (outcome != Outcome.GAVE_UP) {
        return outcome == Outcome.MATCH;
      }
    }
    Matcher match = linear();
    for (; fromByte < from; fromByte = Utf8.next(data, fromByte, end)) {
      fromChar += chars(fromByte);
    }
    return match.find(fromChar);
  }

  /** Where a group of the latest match starts, or -1 if it took no part. Group 0 is the match. */
  int start(int group) {
    return linear == null ? groups[2 * group] : toByte(linear.start(group));
  }

  int end(int group) {
    return linear == null ? groups[2 * group + 1] : toByte(linear.end(group));
  }

  /** Whether the current text needed RE2/J. */
  boolean fellBack() {
    return linear != null;
  }

  private Matcher linear() {
    if (linear == null) {
      String text = new String(data, start, end - start, UTF_8);
      linear = pattern.matcher(new CancellableText(text, cancellation));
      fromByte = start;
      fromChar = 0;
    }
    return linear;
  }

  private int toByte(int index) {
    int at = fromByte;
    for (int chars = fromChar; chars < index && at < end; at = Utf8.next(data, at, end)) {
      chars += chars(at);
    }
    return index < 0 ? -1 : at;
  }

  /** The UTF-16 units of the character at a position: two if it has four bytes. */
  private int chars(int at) {
    return (data[at] & 0xF8) == 0xF0 ? 2 : 1;
  }
}
