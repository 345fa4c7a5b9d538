package io.cuboid.adapter.csv.total;

import java.util.Arrays;

/**
 * One row, by column.
 *
 * @param texts empty where the cell is blank or a number
 * @param numbers NaN where the cell is no number
 * @param named whether its first value is just a word for a total
 */
public record Row(long line, String[] texts, double[] numbers, boolean named) {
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

  Row times(int factor) {
    return new Row(line, texts, Arrays.stream(numbers).map(n -> n * factor).toArray(), named);
  }

  /** Its text, for a message. */
  String label() {
    return String.join(" ", Arrays.stream(texts).filter(text -> !text.isEmpty()).toList());
  }
}
