package io.cuboid.adapter.csv.total;

import io.cuboid.adapter.csv.value.Cells;
import java.util.regex.Pattern;

/** The commonest words for a total. They only add to the other signs, so the list can be short. */
public final class TotalWords {
  private static final int MAX_LABEL_CHARS = 80;
  private static final String[] ALONE = {
    "total", "totals", "total:", "grand total", "summe", "gesamt", "合计", "总计", "合計"
  };
  private static final Pattern WITHIN =
      Pattern.compile("(?i)tota+l[es]?\\b|\\bsum(ma)?\\b|summe\\b|gesamt|[合总小][计計]");

  private TotalWords() {}

  /** Whether a value, not empty, is such a word and nothing else. */
  public static boolean isOne(char[] text, int from, int to) {
    return text[from] > '9' && Cells.isAny(text, from, to, ALONE);
  }

  static boolean occurIn(String text) {
    return !text.isEmpty() && text.length() <= MAX_LABEL_CHARS && WITHIN.matcher(text).find();
  }
}
