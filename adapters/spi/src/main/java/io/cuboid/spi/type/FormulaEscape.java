package io.cuboid.spi.type;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running a CSV file's text as a formula, by an apostrophe before it. Text
 * that already looks escaped gets one more, so that a reader can undo the escape without a guess.
 */
public final class FormulaEscape {
  /** The signs also in their full-width forms, which East Asian spreadsheets accept. */
  private static final Pattern FORMULA = Pattern.compile("'*+(?:[\\t\\r]|[\\h\\v]*+[=+\\-@＝＋－＠])");

  /** Numbers, phone numbers and the dashes that stand for no value name no cell or function. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "'*+ *+(?:-\\p{Sc}?[\\d.,'\\h]*+(?:(?<=\\d)[eE][+-]?\\d++|[%\\p{Sc}])?"
              + "|\\+\\p{Sc}?[\\d.,'\\h()/-]*+(?:(?<=\\d)[eE][+-]?\\d++|[%\\p{Sc}])?"
              + "|-++)");

  private FormulaEscape() {}

  public static String escape(String text) {
    return needsEscape(text) ? "'" + text : text;
  }

  /** Whether the text is what {@link #escape} makes of itself less its first character. */
  public static boolean isEscaped(CharSequence text) {
    return !text.isEmpty() && text.charAt(0) == '\'' && needsEscape(text);
  }

  private static boolean needsEscape(CharSequence text) {
    return !text.isEmpty()
        && !Character.isLetterOrDigit(text.charAt(0))
        && FORMULA.matcher(text).lookingAt()
        && !HARMLESS.matcher(text).matches();
  }
}
