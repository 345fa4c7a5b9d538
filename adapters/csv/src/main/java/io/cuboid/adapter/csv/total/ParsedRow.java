package io.cuboid.adapter.csv.total;

import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * One row, by column.
 *
 * @param texts empty where the cell is blank or a number
 * @param numbers NaN where the cell is no number
 * @param named whether its first value is just a word for a total
 */
public record ParsedRow(long line, String[] texts, double[] numbers, boolean named) {
  private static final Pattern DATE =
      Pattern.compile(
          "(?:\\d{1,4}[-./ 年] ?(?:\\d{1,2}|\\p{L}{3,9}\\.?)[-./ 月] ?\\d|\\p{L}{3,9}\\.? \\d{1,2}, \\d{4})");

  boolean hasNumber() {
    for (double number : numbers) {
      if (!Double.isNaN(number)) {
        return true;
      }
    }
    return false;
  }

  boolean isAllZero() {
    return Arrays.stream(numbers).allMatch(number -> number == 0 || Double.isNaN(number));
  }

  boolean hasTotalWord() {
    return Arrays.stream(texts).anyMatch(TotalWords::occurIn);
  }

  /**
   * Whether it is an ordinary entry like another row, as a payment is beside its invoices: it has a
   * date of its own where that has one, and a label if that has.
   */
  boolean isEntryBeside(ParsedRow other) {
    boolean dated = false;
    boolean labelled = false;
    boolean otherLabelled = false;
    for (int column = 0; column < texts.length; column++) {
      if (DATE.matcher(texts[column]).lookingAt()
          && DATE.matcher(other.texts[column]).lookingAt()) {
        dated |= !texts[column].equals(other.texts[column]);
      } else {
        labelled |= !texts[column].isEmpty();
        otherLabelled |= !other.texts[column].isEmpty();
      }
    }
    return dated && (labelled || !otherLabelled) && !hasTotalWord();
  }

  ParsedRow times(int factor) {
    return new ParsedRow(line, texts, Arrays.stream(numbers).map(n -> n * factor).toArray(), named);
  }

  /** Its text, for a message. */
  String label() {
    return String.join(" ", Arrays.stream(texts).filter(text -> !text.isEmpty()).toList());
  }
}
