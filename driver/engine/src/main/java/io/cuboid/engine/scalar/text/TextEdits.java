package io.cuboid.engine.scalar.text;

import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.error.SqlState;

/** Text functions that are rare enough to work on strings. Each checks its result's size first. */
public final class TextEdits {
  private TextEdits() {}

  public static String repeat(String text, long count) {
    int times = (int) Math.max(0, Math.min(count, Integer.MAX_VALUE));
    KernelOutput.checkLength((long) text.length() * times);
    return text.repeat(times);
  }

  public static String pad(String text, long length, String filler, boolean onLeft) {
    int present = text.codePointCount(0, text.length());
    if (length <= present) {
      return prefix(text, Math.max(0, length));
    }
    if (filler.isEmpty()) {
      throw SqlState.BAD_ARGUMENT.error("Cannot pad to " + length + " characters with empty text");
    }
    long missing = length - present;
    int each = filler.codePointCount(0, filler.length());
    String padding = repeat(filler, missing / each) + prefix(filler, missing % each);
    return onLeft ? padding + text : text + padding;
  }

  public static String translate(String text, String from, String to) {
    int[] replacements = to.codePoints().toArray();
    StringBuilder result = new StringBuilder();
    for (int character : text.codePoints().toArray()) {
      int found = from.indexOf(character);
      int index = found < 0 ? -1 : from.codePointCount(0, found);
      if (index < replacements.length) {
        result.appendCodePoint(index < 0 ? character : replacements[index]);
      }
    }
    return result.toString();
  }

  /** Replaces {@code length} characters from a position, counted from 1. */
  public static String overlay(String text, String inserted, long position, long length) {
    if (position < 1 || length < 0) {
      throw SqlState.BAD_ARGUMENT.error(
          "Cannot overlay " + length + " characters at position " + position);
    }
    String before = prefix(text, position - 1);
    String rest = text.substring(before.length());
    return before + inserted + rest.substring(prefix(rest, length).length());
  }

  public static String capitalize(String text) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int character : text.codePoints().toArray()) {
      result.appendCodePoint(
          inWord ? Character.toLowerCase(character) : Character.toTitleCase(character));
      inWord = Character.isLetterOrDigit(character);
    }
    return result.toString();
  }

  private static String prefix(String text, long characters) {
    int count = (int) Math.min(characters, text.codePointCount(0, text.length()));
    return text.substring(0, text.offsetByCodePoints(0, count));
  }
}
