package io.cuboid.adapter.csv.value;

import io.cuboid.spi.type.Type;
import java.util.stream.IntStream;

/** Takes a number apart. After a successful {@link #scan} the fields describe it. */
final class NumberScanner {
  private static final int MAX_LENGTH = 400;
  private static final int MIN_PHONE_DIGITS = 8;
  private static final char MINUS_SIGN = 0x2212;
  private static final char NARROW_SPACE = 0x202F;
  private static final String[] INFINITY = {"inf", "infinity"};

  private static final int MAX_POWER = 300;
  private static final double[] POWERS_OF_TEN =
      IntStream.rangeClosed(-MAX_POWER, MAX_POWER).mapToDouble(n -> Math.pow(10, n)).toArray();

  /** The digits as one signed integer, if {@link #fitsLong}. */
  long unscaled;

  int wholeDigits;
  int scale;

  /** The digits from the first that is not zero. */
  int significantDigits;

  /** What stands between the thousands, or 0. */
  char groupMark;

  /** Whether it has an exponent, or is NaN or an infinity. */
  boolean floating;

  /**
   * Whether something would be lost by reading it as a number: {@code 007}, {@code +4930123456},
   * {@code $5}.
   */
  boolean code;

  private char[] text = {};
  private int start;
  private int end;
  private char mark;
  private boolean negative;
  private boolean money;
  private int exponent;

  /** Whether a range, not empty, is a number under a decimal mark. */
  boolean scan(char[] cell, int from, int to, DecimalMark decimal) {
    if (text != cell) {
      text = cell; // Only if it changed: storing a reference costs more than the rest of a short
      // number.
    }
    start = from;
    end = to;
    mark = decimal.symbol;
    unscaled = 0;
    wholeDigits = 0;
    scale = 0;
    significantDigits = 0;
    groupMark = 0;
    floating = false;
    code = false;
    negative = false;
    money = false;
    exponent = 0;
    if (scanPlain()) {
      return true;
    }
    boolean accounting = false;
    if (!CellText.isDigit(cell[from]) || !CellText.isDigit(cell[to - 1])) {
      // The currency may stand outside the sign or inside it.
      scanCurrency();
      accounting = scanSign();
      scanCurrency();
    }
    int at = scanWhole();
    if (at < 0 || to - from > MAX_LENGTH) {
      return false;
    }
    boolean whole = at == end;
    if (!whole && cell[at] == mark) {
      for (at++; at < end && CellText.isDigit(cell[at]); at++) {
        addDigit(cell[at]);
        scale++;
      }
    }
    if (wholeDigits + scale == 0) {
      floating = true;
      return !accounting && !money && (isNaN() || CellText.isAny(cell, start, end, INFINITY));
    }
    unscaled = negative ? -unscaled : unscaled;
    code =
        money
            || (wholeDigits > 1 && cell[start] == '0')
            || (whole && wholeDigits >= MIN_PHONE_DIGITS && cell[from] == '+');
    // Without a fraction, (1) and 1- are more often notes than amounts.
    return (!accounting || scale > 0 || money) && (at == end || scanExponent(at));
  }

  /** The commonest kind: a few digits, the first not a zero, and perhaps the mark among them. */
  private boolean scanPlain() {
    if (end - start > Type.MAX_LONG_DIGITS || text[start] < '1' || text[start] > '9') {
      return false;
    }
    long value = 0;
    int markAt = end;
    for (int at = start; at < end; at++) {
      char c = text[at];
      if (CellText.isDigit(c)) {
        value = value * 10 + (c - '0');
      } else if (c == mark && markAt == end && at < end - 1) {
        markAt = at;
      } else {
        return false;
      }
    }
    unscaled = value;
    wholeDigits = markAt - start;
    scale = Math.max(0, end - markAt - 1);
    significantDigits = wholeDigits + scale;
    return true;
  }

  boolean fitsLong() {
    // Nineteen digits cannot wrap around twice, so the sign shows an overflow.
    return significantDigits <= Type.MAX_LONG_DIGITS
        || (significantDigits == Type.MAX_LONG_DIGITS + 1 && negative == (unscaled < 0));
  }

  /** The value to about 15 digits, quickly; NaN for one with too many. */
  double approximate() {
    int power = exponent - scale;
    return fitsLong() && Math.abs(power) <= MAX_POWER
        ? (double) unscaled * POWERS_OF_TEN[MAX_POWER + power]
        : Double.NaN;
  }

  boolean hasDigits() {
    return wholeDigits + scale > 0;
  }

  /** The number as Java's parsers take it. */
  String plain() {
    if (!hasDigits()) {
      return isNaN() ? "NaN" : negative ? "-Infinity" : "Infinity";
    }
    StringBuilder plain = new StringBuilder(negative ? "-" : "");
    for (int at = start; at < end; at++) {
      if (text[at] != groupMark) {
        plain.append(text[at] == mark ? '.' : text[at]);
      }
    }
    return plain.toString();
  }

  /**
   * Narrows the range to what the sign leaves, and tells whether it is {@code (x)} or {@code x-}.
   */
  private boolean scanSign() {
    char first = text[start];
    if (first == '-' || first == MINUS_SIGN || first == '+') {
      negative = first != '+';
      start++;
      return false;
    }
    boolean brackets = first == '(' && text[end - 1] == ')';
    negative = brackets || text[end - 1] == '-';
    start += brackets ? 1 : 0;
    end -= negative ? 1 : 0;
    return negative;
  }

  /** Narrows the range past one currency symbol at either end, and leaves it not empty. */
  private void scanCurrency() {
    if (money || end - start < 2) {
      return;
    }
    if (Character.getType(text[start]) == Character.CURRENCY_SYMBOL) {
      start = CellText.trimStart(text, start + 1, end - 1);
      money = true;
    } else if (Character.getType(text[end - 1]) == Character.CURRENCY_SYMBOL) {
      end = CellText.trimEnd(text, start + 1, end - 1);
      money = true;
    }
  }

  /** Where the whole part ends, or -1 if its groups are not thousands. */
  private int scanWhole() {
    int run = 0;
    int at = start;
    for (; at < end; at++) {
      char c = text[at];
      if (CellText.isDigit(c)) {
        addDigit(c);
        wholeDigits++;
        run++;
      } else if (c == mark || !isGroupMark(c)) {
        break;
      } else if (groupMark == 0
          ? run >= 1 && run <= 3 && text[start] != '0'
          : run == 3 && c == groupMark) {
        groupMark = c;
        run = 0;
      } else {
        return -1;
      }
    }
    return groupMark == 0 || run == 3 ? at : -1;
  }

  private void addDigit(char digit) {
    unscaled = unscaled * 10 + (digit - '0');
    if (significantDigits > 0 || digit != '0') {
      significantDigits++;
    }
  }

  private boolean scanExponent(int at) {
    if (text[at] != 'e' && text[at] != 'E') {
      return false;
    }
    int first = at + 1 < end && (text[at + 1] == '-' || text[at + 1] == '+') ? at + 2 : at + 1;
    for (int digit = first; digit < end; digit++) {
      if (!CellText.isDigit(text[digit])) {
        return false;
      }
      exponent = exponent * 10 + (text[at + 1] == '-' ? '0' - text[digit] : text[digit] - '0');
    }
    floating = true;
    int length = end - first;
    return length == 1
        || length == 2
        || (length == 3 && Double.isFinite(Double.parseDouble(plain())));
  }

  private boolean isNaN() {
    return CellText.is(text, start, end, "nan");
  }

  private static boolean isGroupMark(char c) {
    return switch (c) {
      case ',', '.', ' ', '\'', '’', CellText.NO_BREAK_SPACE, NARROW_SPACE -> true;
      default -> false;
    };
  }
}
