package io.cuboid.adapter.csv.value;

import io.cuboid.spi.type.Type;

/** Blanks and words in a range of characters, recognised without making a string. */
public final class CellText {
  /** Ctrl-Z, with which DOS programs end a file. */
  public static final char END_MARK = 0x1A;

  public static final char BYTE_ORDER_MARK = 0xFEFF;
  static final char NO_BREAK_SPACE = 0xA0;
  private static final char IDEOGRAPHIC_SPACE = 0x3000;
  private static final String[] MISSING = {"null", "\\n", "na", "n/a", "#n/a"};

  private CellText() {}

  /** Where the range starts once its leading blanks are gone. */
  public static int trimStart(char[] text, int from, int to) {
    while (from < to && isBlank(text[from])) {
      from++;
    }
    return from;
  }

  /** Where the range ends once its trailing blanks are gone. */
  public static int trimEnd(char[] text, int from, int to) {
    while (from < to && isBlank(text[to - 1])) {
      to--;
    }
    return to;
  }

  /** Whether the range is a word, given in lower case, in any case. */
  public static boolean is(char[] text, int from, int to, String word) {
    if (to - from != word.length()) {
      return false;
    }
    for (int at = from; at < to; at++) {
      if (Character.toLowerCase(text[at]) != word.charAt(at - from)) {
        return false;
      }
    }
    return true;
  }

  public static boolean isAny(char[] text, int from, int to, String[] words) {
    for (String word : words) {
      if (is(text, from, to, word)) {
        return true;
      }
    }
    return false;
  }

  /** A value for a message, in quotes and of bounded length. */
  public static String show(String value) {
    return "'" + (value.length() > 60 ? value.substring(0, 57) + "..." : value) + "'";
  }

  /** Whether the cell is one of the usual ways to write NULL among numbers or dates. */
  static boolean isMissing(char[] text, int from, int to) {
    return from == to || (!isDigit(text[from]) && isAny(text, from, to, MISSING));
  }

  /** The value of the commonest kind of number, a few digits with no leading zero; or else -1. */
  static long plainInteger(char[] text, int from, int to) {
    int length = to - from;
    if (length == 1) {
      // One digit is handled apart, since a branch on a leading zero would be unpredictable in a
      // column of flags.
      return isDigit(text[from]) ? text[from] - '0' : -1;
    }
    if (length == 0 || length > Type.MAX_LONG_DIGITS || text[from] == '0') {
      return -1;
    }
    long value = 0;
    for (int at = from; at < to; at++) {
      if (!isDigit(text[at])) {
        return -1;
      }
      value = value * 10 + (text[at] - '0');
    }
    return value;
  }

  static boolean isBoolean(char[] text, int from, int to) {
    return is(text, from, to, "true") || is(text, from, to, "false");
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isBlank(char c) {
    return c <= ' '
        ? c == ' ' || c == '\t' || c == END_MARK
        : c >= NO_BREAK_SPACE
            && (c == NO_BREAK_SPACE || c == IDEOGRAPHIC_SPACE || c == BYTE_ORDER_MARK);
  }
}
