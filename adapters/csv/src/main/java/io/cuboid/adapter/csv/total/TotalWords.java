package io.cuboid.adapter.csv.total;

import io.cuboid.adapter.csv.value.CellText;
import java.util.regex.Pattern;

/** The commonest words for a total. They only add to the other signs, so the list can be short. */
public final class TotalWords {
  private static final int MAX_LABEL_CHARS = 80;
  private static final String[] ALONE = {
    "total", "totals", "total:", "grand total", "summe", "gesamt", "合计", "总计", "合計"
  };
  private static final Pattern WITHIN =
      Pattern.compile("(?i)tota+l[es]?\\b|\\bsum(ma)?\\b|summe\\b|gesamt|[合总小][计計]");

  private static final String TOTAL = "total";
  private static final Pattern NO_NAME = Pattern.compile("[(:]|\\s[\\p{Ll}\\d]");

  private TotalWords() {}

  /** Whether a value, not empty, is such a word and nothing else. */
  public static boolean isOne(char[] text, int from, int to) {
    return text[from] > '9' && CellText.isAny(text, from, to, ALONE);
  }

  /** Whether a value starts or ends with "total". It is quick enough to ask of every row. */
  public static boolean isAtAnEnd(char[] text, int from, int to) {
    int length = TOTAL.length();
    return to - from >= length
        && (((text[from] | ' ') == 't' && CellText.is(text, from, from + length, TOTAL))
            || ((text[to - 1] | ' ') == 'l' && CellText.is(text, to - length, to, TOTAL)));
  }

  /**
   * Whether a word for a total occurs in a phrase such as "Total for January", but not in a name
   * such as "Total Wine".
   */
  static boolean occurInPhrase(String text) {
    return occurIn(text) && NO_NAME.matcher(text).find();
  }

  static boolean occurIn(String text) {
    return !text.isEmpty() && text.length() <= MAX_LABEL_CHARS && WITHIN.matcher(text).find();
  }
}
