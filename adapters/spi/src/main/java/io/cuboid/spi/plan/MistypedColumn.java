package io.cuboid.spi.plan;

import java.util.function.Predicate;

/**
 * A text column that holds values of another kind, and so must not be ordered as text.
 *
 * @param message says why, for the error
 * @param dates whether it holds dates or times, which another column may spell differently
 * @param spellsOtherwise whether the column may hold a given text's value under another spelling
 * @param labels whether its texts are names in their own right, as an enum's are, which may be
 *     stored, and sorted as the keys of groups
 */
public record MistypedColumn(
    String message, boolean dates, Predicate<String> spellsOtherwise, boolean labels) {
  /** For a column that is mostly dates or amounts. */
  public MistypedColumn(String message, boolean dates, Predicate<String> spellsOtherwise) {
    this(message, dates, spellsOtherwise, false);
  }

  /** For a server's type that has an order of its own. */
  public static MistypedColumn ofLabels(String message) {
    return new MistypedColumn(message, false, text -> false, true);
  }
}
