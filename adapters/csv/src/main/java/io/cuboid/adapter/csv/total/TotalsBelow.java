package io.cuboid.adapter.csv.total;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds, in one pass, totals that stand below their rows, with subtotals at several levels. */
final class TotalsBelow {
  private static final int MAX_LEVELS = 8;
  private static final int MAX_MARKERS = 3;
  private static final int MAX_RECENT = 200;

  private final int columns;
  private final @Nullable String assumedMarker;
  private final RowLabels labels;
  private final Section allRows;

  /** For each level, the data since the last total of that level or a higher one. */
  private final List<Section> levels = new ArrayList<>();

  private final List<TotalRow> totals = new ArrayList<>();
  private final List<TotalRow> namedOnly = new ArrayList<>();
  private final Set<String> markers = new HashSet<>();
  private final Set<String> possibleMarkers = new LinkedHashSet<>();

  /** The latest data, newest first, back to a total or a row with a word for one. */
  private final Deque<ParsedRow> recent = new ArrayDeque<>();

  private @Nullable TotalRow sumOfAll;
  private double odds;
  private long rowsAfter;
  private int markedTotals;
  private boolean markedData;

  /**
   * Rows with the label {@code assumedMarker} are totals if they merely add up, provided that all
   * such rows do.
   */
  TotalsBelow(int columns, @Nullable String assumedMarker) {
    this.columns = columns;
    this.assumedMarker = assumedMarker;
    labels = new RowLabels(columns);
    allRows = new Section(columns);
    levels.add(new Section(columns));
  }

  void add(ParsedRow row) {
    boolean hasNumber = row.hasNumber();
    boolean hasWord = hasNumber && row.hasTotalWord();
    boolean marked = hasNumber && assumedMarker != null && labels.hasMarker(row, assumedMarker);
    if (hasNumber && endsSection(row, hasWord && labels.saysTotal(row), marked)) {
      markedTotals += marked ? 1 : 0;
      rowsAfter = 0;
      recent.clear();
    } else {
      markedData |= marked;
      markers.removeIf(marker -> hasNumber && labels.hasMarker(row, marker));
      if (row.named()) {
        namedOnly.add(new TotalRow(row));
      }
      if (hasNumber) {
        levels.forEach(section -> section.add(row));
        labels.addData(row, hasWord);
        remember(row, hasWord);
        rowsAfter++;
      }
    }
    allRows.add(row);
  }

  /** The totals found, or none if together they may be chance. */
  List<TotalRow> totals() {
    boolean assumed = assumedMarker != null;
    boolean believed =
        odds * (assumed ? Odds.TELLING_LABEL : 1) >= Odds.needed(rowsAfter)
            && (!assumed || (markedTotals > 1 && !markedData));
    return believed ? totals : List.of();
  }

  /** The latest row that is the sum of all before it, on odds that suffice at the very end. */
  @Nullable TotalRow sumOfAll() {
    return sumOfAll;
  }

  /** Rows called a total that do not add up, and that no later total counts as data. */
  List<TotalRow> namedOnly() {
    return namedOnly;
  }

  /**
   * The labels of the first rows that add up, but on odds too low to accept without more evidence.
   */
  Set<String> possibleMarkers() {
    return possibleMarkers;
  }

  private boolean endsSection(ParsedRow row, boolean saysTotal, boolean marked) {
    for (int level = 0; level < levels.size(); level++) {
      Section.Match match = levels.get(level).match(row, saysTotal);
      if (match.holds()) {
        double own = weigh(row, match, saysTotal);
        if (totals.isEmpty() && match.addends() >= Odds.SEVERAL && own >= Odds.AS_THE_LAST_ROW) {
          sumOfAll = new TotalRow(row);
        }
        String marker = labels.marker(row, match.column());
        if (own >= Odds.AT_THE_END
            || marked
            || markers.stream().anyMatch(each -> labels.hasMarker(row, each))) {
          if (marker != null && markers.size() < MAX_MARKERS) {
            markers.add(marker);
          }
          accept(row, own, level, match);
          return true;
        }
        if (marker != null && possibleMarkers.size() < MAX_MARKERS) {
          possibleMarkers.add(marker);
        }
      }
    }
    return (!totals.isEmpty() && rowsAfter > 0 && overrules(row, saysTotal))
        || (saysTotal && !row.named() && endsRecentRows(row));
  }

  /**
   * Whether a row sums just the latest rows, as when a first group follows rows that belong to
   * none. The group's start is a guess, so the match weighs less.
   */
  private boolean endsRecentRows(ParsedRow row) {
    Section group = new Section(columns);
    for (ParsedRow earlier : recent) {
      group.add(earlier);
      Section.Match match = group.match(row, false);
      if (match.holds()) {
        accept(row, match.odds(), 0, match);
        return true;
      }
    }
    return false;
  }

  private void remember(ParsedRow row, boolean hasWord) {
    if (hasWord) {
      recent.clear();
      return;
    }
    recent.addFirst(row);
    if (recent.size() > MAX_RECENT) {
      recent.removeLast();
    }
  }

  /**
   * Whether a row is the total of every row above, which shows that those taken for totals before
   * it are data.
   */
  private boolean overrules(ParsedRow row, boolean saysTotal) {
    Section.Match match = allRows.match(row, false);
    double own = match.holds() ? weigh(row, match, saysTotal) : 0;
    if (own < Odds.AT_THE_END) {
      return false;
    }
    totals.clear();
    accept(row, own, levels.size() - 1, match);
    return true;
  }

  private double weigh(ParsedRow row, Section.Match match, boolean saysTotal) {
    if (saysTotal || (row.named() && match.odds() > 1)) {
      return Odds.withTotalWord(match);
    }
    if (match.odds() > 1 && labels.standsOut(row, match.column())) {
      return match.odds() * Odds.TELLING_LABEL;
    }
    return match.odds() / (labels.areThoseOfData(row, match.column()) ? Odds.TELLING_LABEL : 1);
  }

  private void accept(ParsedRow row, double own, int level, Section.Match match) {
    boolean ofAll = level == levels.size() - 1;
    if (match.odds() > 1) {
      long since = ofAll || totals.isEmpty() ? 0 : totals.get(totals.size() - 1).line();
      while (!namedOnly.isEmpty() && namedOnly.get(namedOnly.size() - 1).line() > since) {
        namedOnly.remove(namedOnly.size() - 1);
      }
    }
    odds = Odds.combined(odds, totals.size(), own);
    totals.add(new TotalRow(row));
    if (ofAll && levels.size() < MAX_LEVELS) {
      levels.add(levels.get(level));
    }
    for (int closed = 0; closed <= level; closed++) {
      levels.set(closed, new Section(columns));
    }
  }
}
