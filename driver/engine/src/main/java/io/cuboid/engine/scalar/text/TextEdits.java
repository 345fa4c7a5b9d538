package io.cuboid.engine.scalar.text;

import io.cuboid.engine.scalar.kernel.KernelOutput;
import io.cuboid.spi.error.SqlState;
import java.util.ArrayList;
import java.util.List;

/** Text functions that are rare enough to work on strings. Each checks its result's size first. */
public final class TextEdits {
  private TextEdits() {}

  public static String replace(String text, String from, String to) {
    if (from.isEmpty()) {
      return text;
    }
    long length = text.length();
    for (int at = text.indexOf(from); at >= 0; at = text.indexOf(from, at + from.length())) {
      length += to.length() - from.length();
    }
    KernelOutput.checkLength(length);
    return text.replace(from, to);
  }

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

  /** The parts between delimiters, or each character if the delimiter is empty. */
  public static List<String> split(String text, String delimiter) {
    if (delimiter.isEmpty()) {
      return text.codePoints().mapToObj(Character::toString).toList();
    }
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int at = text.indexOf(delimiter); at >= 0; at = text.indexOf(delimiter, start)) {
      parts.add(text.substring(start, at));
      start = at + delimiter.length();
    }
    parts.add(text.substring(start));
    return parts;
  }

  public static String part(String text, String delimiter, long n) {
    List<String> parts = split(text, delimiter);
    long index = n < 0 ? parts.size() + n : n - 1;
    return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
  }

  /** The first {@code count} parts with their delimiters, or the last if it is negative. */
  public static String parts(String text, String delimiter, long count) {
    List<String> parts = delimiter.isEmpty() ? List.of() : split(text, delimiter);
    int size = parts.size();
    return String.join(
        delimiter,
        count >= 0
            ? parts.subList(0, (int) Math.min(count, size))
            : parts.subList((int) Math.max(0, size + count), size));
  }

  private static String prefix(String text, long characters) {
    int count = (int) Math.min(characters, text.codePointCount(0, text.length()));
    return text.substring(0, text.offsetByCodePoints(0, count));
  }
}
