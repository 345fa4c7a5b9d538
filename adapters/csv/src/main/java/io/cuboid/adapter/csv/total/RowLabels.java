package io.cuboid.adapter.csv.total;

import java.lang.Character.UnicodeScript;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the labels of the data rows so far are like, so that a total's label stands out in any
 * language.
 */
final class RowLabels {
  private static final Form BLANK = new Form(null, false, false);
  private static final Form DIGITS = new Form(UnicodeScript.COMMON, false, false);

  /**
   * The fewest letters for text in capitals to count as emphasis. Shorter text is likelier an
   * abbreviation.
   */
  private static final int MIN_CAPITALS = 4;

  private static final int MAX_REMEMBERED = 500;

  private final Set<String> seen = new HashSet<>();
  private final List<Set<Form>> forms;
  private final String[] last;
  private final String[] lastWithTotalWord;

  /** How a cell is written, whatever it says. */
  private record Form(@Nullable UnicodeScript script, boolean capitals, boolean endsInColon) {}

  RowLabels(int columns) {
    forms = Stream.<Set<Form>>generate(HashSet::new).limit(columns).toList();
    last = new String[columns];
    Arrays.fill(last, "");
    lastWithTotalWord = last.clone();
  }

  void addData(ParsedRow row, boolean hasTotalWord) {
    for (int column = 0; column < last.length; column++) {
      String text = row.texts()[column];
      forms.get(column).add(form(row, column));
      last[column] = text.isEmpty() ? last[column] : text;
      if (!text.isEmpty() && seen.size() < MAX_REMEMBERED) {
        seen.add(text);
      }
      if (hasTotalWord && TotalWords.occurIn(text)) {
        lastWithTotalWord[column] = text;
      }
    }
  }

  /** Whether it has a word for a total that the data does not use too, as the name of a firm. */
  boolean saysTotal(ParsedRow row) {
    return IntStream.range(0, last.length)
        .anyMatch(
            column ->
                TotalWords.occurIn(row.texts()[column])
                    && !row.texts()[column].equals(lastWithTotalWord[column])
                    && !TotalWords.occurIn(last[column]));
  }

  /**
   * Whether a row, whose sums start at {@code firstSum}, has a label that is written unlike the
   * data's or that extends a group's name.
   */
  boolean standsOut(ParsedRow row, int firstSum) {
    return labelColumns(row, firstSum)
        .anyMatch(
            column -> !forms.get(column).contains(form(row, column)) || namesGroup(row, column));
  }

  /** Whether it has labels, and data rows have had each of them. */
  boolean areThoseOfData(ParsedRow row, int firstSum) {
    List<String> texts =
        labelColumns(row, firstSum)
            .mapToObj(column -> row.texts()[column])
            .filter(text -> !text.isEmpty())
            .toList();
    return !texts.isEmpty() && seen.containsAll(texts);
  }

  /** The part of a row's labels that other totals of the table would share, if there is one. */
  @Nullable String marker(ParsedRow row, int firstSum) {
    return labelColumns(row, firstSum)
        .mapToObj(column -> markerIn(row, column))
        .reduce(null, (earlier, later) -> later == null ? earlier : later);
  }

  boolean hasMarker(ParsedRow row, String marker) {
    return IntStream.range(0, last.length).anyMatch(column -> marker.equals(markerIn(row, column)));
  }

  /** Labels come before the sums, unless those come first. */
  private IntStream labelColumns(ParsedRow row, int firstSum) {
    return firstSum > 0
        ? IntStream.range(0, firstSum)
        : IntStream.range(0, last.length).filter(column -> !row.texts()[column].isEmpty());
  }

  private @Nullable String markerIn(ParsedRow row, int column) {
    String text = row.texts()[column];
    if (text.isEmpty()) {
      return form(row, column).equals(BLANK) && !forms.get(column).contains(BLANK) ? "" : null;
    }
    if (text.equals(last[column]) || seen.contains(text)) {
      return null;
    }
    return namesGroup(row, column) ? text.replace(last[column], "").strip() : text;
  }

  /**
   * Whether a label extends a group's name, as "North Razem" does below "North", but not "Item 10"
   * below "Item 1".
   */
  private boolean namesGroup(ParsedRow row, int column) {
    String text = row.texts()[column];
    String group = last[column];
    return !group.isEmpty()
        && (text.startsWith(group) || text.endsWith(group))
        && text.replace(group, "").chars().filter(Character::isLetter).count() > 1;
  }

  private static Form form(ParsedRow row, int column) {
    String text = row.texts()[column];
    if (text.isEmpty()) {
      return Double.isNaN(row.numbers()[column]) ? BLANK : DIGITS;
    }
    if (Character.isDigit(text.charAt(0))) {
      return DIGITS;
    }
    return new Form(
        UnicodeScript.of(text.codePointAt(0)),
        text.length() >= MIN_CAPITALS && text.chars().noneMatch(Character::isLowerCase),
        text.endsWith(":"));
  }
}
