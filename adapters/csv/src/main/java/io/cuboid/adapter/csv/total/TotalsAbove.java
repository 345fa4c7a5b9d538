package io.cuboid.adapter.csv.total;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds totals that each stand above their rows, from the first row on, as in a compact pivot. */
final class TotalsAbove {
  private final int columns;
  private final List<TotalRow> totals = new ArrayList<>();
  private @Nullable ParsedRow head;
  private Section section;
  private double odds;
  private long rowsAfter;

  TotalsAbove(int columns) {
    this.columns = columns;
    section = new Section(columns);
  }

  void add(ParsedRow row) {
    if (row.isAllZero()) {
      return;
    }
    rowsAfter++;
    if (head == null) {
      head = row;
      return;
    }
    section.add(row);
    Section.Match match = section.match(head, false);
    if (match.holds()) {
      boolean saysTotal = head.hasTotalWord() && !row.hasTotalWord();
      odds =
          Odds.combined(odds, totals.size(), saysTotal ? Odds.withTotalWord(match) : match.odds());
      totals.add(new TotalRow(head));
      head = null;
      section = new Section(columns);
      rowsAfter = 0;
    }
  }

  List<TotalRow> candidates() {
    return totals;
  }

  boolean areBeyondChance() {
    return odds >= Odds.AT_THE_START;
  }

  /** How many rows follow the last section that adds up. */
  long rowsAfter() {
    return rowsAfter;
  }
}
