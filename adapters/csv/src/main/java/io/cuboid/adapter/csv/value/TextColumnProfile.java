package io.cuboid.adapter.csv.value;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the first cells of a column mostly look like. Where that is dates or amounts and the column
 * is text all the same, comparing it as text would give wrong answers. A placeholder such as "TBD"
 * counts once, however often it occurs.
 */
public final class TextColumnProfile {
  private static final String TIME = "(?:[ T,]+\\d{1,2}[:.h]\\d\\d.{0,20})?";

  /** Dates that are read only with a {@code date_format}, or in some other language not at all. */
  private static final Pattern NUMERIC_DATE =
      Pattern.compile(
          "(?:\\p{L}{2,9}\\.?,? )?(\\d{1,2})([./-]) ?(\\d{1,2})\\2 ?(\\d\\d|\\d{4})" + TIME);

  private static final Pattern WORDED_DATE =
      Pattern.compile(
          "(?:\\p{L}{2,9}\\.?,? )?(?:\\d{1,2}(?:\\.|st|nd|rd|th)?[ /-]?(?:de )?\\p{L}{3,12}\\.?[ /-]?(?:de )?"
              + "|\\p{L}{3,12}\\.? \\d{1,2}(?:st|nd|rd|th)?, )(?:19|20)\\d\\d"
              + TIME);

  /** What has a leading zero or a plus is a code or a phone number. */
  private static final Pattern CODE = Pattern.compile("0\\d|\\+");

  private static final Pattern WITH_UNIT = Pattern.compile("-?\\d[\\d.,]*(?: ?%| \\p{L}{1,3})");
  private static final Pattern NO_CODE = Pattern.compile("(?s)[#<>~].*|\\D*|.*\\s.*");

  /** Written like a date, but beyond any slip of the hand, as the sort code 40-47-84 is. */
  private static final Pattern DATE_LIKE_CODE = Pattern.compile("[4-9]\\d([./-])[2-9]\\d\\1\\d\\d");

  private static final Pattern VERSION = Pattern.compile("(?=.{5,7}$)(\\d+)\\.\\d+\\.(\\d+)");

  private final ValueFormatOptions valueOptions;
  private final Set<String> otherThanDates = new HashSet<>();
  private final Set<String> otherThanAmounts = new HashSet<>();
  private final Set<String> dateLayouts = new HashSet<>();
  private final Set<String> amountLayouts = new HashSet<>();
  private final List<List<String>> mayBeVersions = new ArrayList<>();
  private int dates;
  private int amounts;
  private boolean codes;
  private boolean negative;
  private boolean dateLikeCodes;
  private @Nullable SuspectCell firstNoDate;
  private @Nullable SuspectCell firstUnreadDate;

  public TextColumnProfile(ValueFormatOptions valueOptions) {
    this.valueOptions = valueOptions;
  }

  /** Whether a text is a date or a time, even in a spelling that is not read as one. */
  public static boolean isDate(String text, ValueFormatOptions valueOptions) {
    CellKind shape = CellKind.of(text, valueOptions);
    return shape == CellKind.DATE_OR_TIME || (shape == CellKind.TEXT && isUnreadDate(text.strip()));
  }

  /**
   * A {@code note} below the table may be what made the column text, but does not count towards the
   * majority.
   */
  public void see(String cell, long row, boolean note) {
    CellKind shape = CellKind.of(cell, valueOptions);
    if (shape == CellKind.EMPTY) {
      return;
    }
    if (shape == CellKind.DATE_OR_TIME || (shape == CellKind.TEXT && isUnreadDate(cell.strip()))) {
      seeDate(cell, row, shape == CellKind.TEXT);
    } else {
      firstNoDate = firstNoDate == null ? new SuspectCell(row, cell) : firstNoDate;
      dateLikeCodes |= DATE_LIKE_CODE.matcher(cell).matches();
      if (!note) {
        otherThanDates.add(cell);
      }
    }
    if (isAmount(cell, shape)) {
      seeAmount(cell);
    } else {
      codes |= !NO_CODE.matcher(cell).matches();
      if (!note) {
        otherThanAmounts.add(cell);
      }
    }
  }

  /** Whether the cells are numbers of one width so far, which later ones may not keep to. */
  public boolean needsLaterCells() {
    return areMostlyNumbers() && haveOneWidth();
  }

  /** Takes a cell below the first ones, while {@link #needsLaterCells}. */
  public void seeLater(char[] text, int from, int to) {
    String cell = new String(text, from, to - from);
    boolean usual = !cell.startsWith("0") && amountLayouts.contains(layout(cell));
    if (!usual && isAmount(cell, CellKind.of(cell, valueOptions))) {
      seeAmount(cell);
    }
  }

  /** A test for dates that are written differently from all of these cells and the stray one. */
  Predicate<String> spellsOtherwise(@Nullable SuspectCell stray) {
    Set<String> layouts = new HashSet<>(dateLayouts);
    if (stray != null && !layouts.isEmpty() && isDate(stray.value(), valueOptions)) {
      layouts.add(layout(stray.value()));
    }
    ValueFormatOptions used = valueOptions;
    return text -> isDate(text, used) && !layouts.equals(Set.of(layout(text)));
  }

  /** By how many the dates outnumber the other values. */
  int leadOfDates() {
    return areVersions() || (dateLikeCodes && firstUnreadDate != null)
        ? -1
        : dates - otherThanDates.size();
  }

  int dates() {
    return dates;
  }

  boolean isOfAmounts() {
    return areMostlyNumbers() && !haveOneWidth();
  }

  @Nullable SuspectCell firstNoDate() {
    return firstNoDate;
  }

  @Nullable SuspectCell firstUnreadDate() {
    return firstUnreadDate;
  }

  private boolean areMostlyNumbers() {
    return !codes && amounts > otherThanAmounts.size();
  }

  /**
   * Whether all are numbers of one width. Such numbers, like postal codes, sort as text just as
   * they do by value.
   */
  private boolean haveOneWidth() {
    return amountLayouts.size() == 1 && !negative;
  }

  private void seeDate(String cell, long row, boolean unread) {
    dates++;
    dateLayouts.add(layout(cell));
    if (unread) {
      firstUnreadDate = firstUnreadDate == null ? new SuspectCell(row, cell) : firstUnreadDate;
      Matcher version = VERSION.matcher(cell);
      if (version.matches()) {
        mayBeVersions.add(List.of(version.group(1), version.group(2)));
      }
    }
  }

  private void seeAmount(String cell) {
    amounts++;
    amountLayouts.add(layout(cell));
    negative |= cell.startsWith("-");
    codes |= CODE.matcher(cell).lookingAt();
  }

  private static boolean isAmount(String cell, CellKind shape) {
    return shape == CellKind.NUMBER || WITH_UNIT.matcher(cell).matches();
  }

  /** The text with 0 for each digit and a for each letter. */
  private static String layout(String cell) {
    char[] text = cell.toCharArray();
    for (int at = 0; at < text.length; at++) {
      text[at] = Character.isDigit(text[at]) ? '0' : Character.isLetter(text[at]) ? 'a' : text[at];
    }
    return new String(text);
  }

  private static boolean isUnreadDate(String cell) {
    Matcher date = NUMERIC_DATE.matcher(cell);
    if (!date.matches()) {
      return WORDED_DATE.matcher(cell).matches();
    }
    int first = Integer.parseInt(date.group(1));
    int second = Integer.parseInt(date.group(3));
    return Math.min(first, second) >= 1
        && Math.min(first, second) <= 12
        && Math.max(first, second) <= 31;
  }

  /** Of values like 3.11.10, versions differ most in their last part, and dates in their first. */
  private boolean areVersions() {
    return mayBeVersions.size() * 2 > dates
        && mayBeVersions.stream().map(parts -> parts.get(0)).distinct().count()
            <= mayBeVersions.stream().map(parts -> parts.get(1)).distinct().count();
  }
}
