package io.cuboid.adapter.csv.value;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the first cells of a column mostly look like. Where that is dates or amounts and the column
 * is text all the same, comparing it as text would give wrong answers. A placeholder such as "TBD"
 * counts once, however often it occurs.
 */
public final class Resemblance {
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

  private final Notation notation;
  private final Set<String> otherThanDates = new HashSet<>();
  private final Set<String> otherThanAmounts = new HashSet<>();
  private final Set<Integer> amountLengths = new HashSet<>();
  private final List<List<String>> mayBeVersions = new ArrayList<>();
  private int dates;
  private int amounts;
  private boolean codes;
  private @Nullable Doubt firstNoDate;
  private @Nullable Doubt firstUnreadDate;

  public Resemblance(Notation notation) {
    this.notation = notation;
  }

  public void see(String cell, long row) {
    Shape shape = Shape.of(cell, notation);
    if (shape == Shape.EMPTY) {
      return;
    }
    if (shape == Shape.DATE_OR_TIME) {
      dates++;
    } else if (shape == Shape.TEXT && isUnreadDate(cell.strip())) {
      dates++;
      firstUnreadDate = firstUnreadDate == null ? new Doubt(row, cell) : firstUnreadDate;
    } else {
      otherThanDates.add(cell);
      firstNoDate = firstNoDate == null ? new Doubt(row, cell) : firstNoDate;
    }
    if (shape == Shape.NUMBER || WITH_UNIT.matcher(cell).matches()) {
      amounts++;
      amountLengths.add(cell.length());
      codes |= CODE.matcher(cell).lookingAt();
    } else {
      otherThanAmounts.add(cell);
      codes |= !NO_CODE.matcher(cell).matches();
    }
  }

  /** By how many the dates outnumber the other values. */
  int leadOfDates() {
    return areVersions() ? -1 : dates - otherThanDates.size();
  }

  int dates() {
    return dates;
  }

  /** Numbers of one length, such as postal codes, sort as text just as they do by value. */
  boolean isOfAmounts() {
    return !codes && amounts > otherThanAmounts.size() && amountLengths.size() > 1;
  }

  @Nullable Doubt firstNoDate() {
    return firstNoDate;
  }

  @Nullable Doubt firstUnreadDate() {
    return firstUnreadDate;
  }

  private boolean isUnreadDate(String cell) {
    Matcher date = NUMERIC_DATE.matcher(cell);
    if (!date.matches()) {
      return WORDED_DATE.matcher(cell).matches();
    }
    int first = Integer.parseInt(date.group(1));
    int second = Integer.parseInt(date.group(3));
    if (Math.min(first, second) < 1
        || Math.min(first, second) > 12
        || Math.max(first, second) > 31) {
      return false;
    }
    if (cell.length() < "dd.MM.yy".length() && date.group(2).equals(".")) {
      mayBeVersions.add(List.of(date.group(1), date.group(4)));
    }
    return true;
  }

  /** Of values like 3.11.10, versions differ most in their last part, and dates in their first. */
  private boolean areVersions() {
    return mayBeVersions.size() * 2 > dates
        && mayBeVersions.stream().map(parts -> parts.get(0)).distinct().count()
            <= mayBeVersions.stream().map(parts -> parts.get(1)).distinct().count();
  }
}
