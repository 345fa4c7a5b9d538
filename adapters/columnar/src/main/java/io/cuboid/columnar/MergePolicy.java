package io.cuboid.columnar;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Chooses segments to rewrite as one. Only neighbours merge, so the rows keep their order. */
final class MergePolicy {
  private static final long SMALL_ROWS = 1_000_000;
  private static final long SMALL_BYTES = 128 << 20;

  /** A merge makes each segment this many times larger, which bounds how often a row is copied. */
  private static final int GROWTH = 4;

  private MergePolicy() {}

  /**
   * The merges that pay off after a write: runs of enough small neighbours, and segments that are
   * half deleted.
   */
  static List<List<SegmentEntry>> due(List<SegmentEntry> segments) {
    List<List<SegmentEntry>> merges = new ArrayList<>();
    for (List<SegmentEntry> run : runs(segments, MergePolicy::isSmall)) {
      List<SegmentEntry> tail = longestBalancedTail(run);
      if (!tail.isEmpty()) {
        merges.add(tail);
      }
    }
    List<SegmentEntry> taken = merges.stream().flatMap(List::stream).toList();
    merges.addAll(
        runs(
            segments,
            segment -> 2 * segment.liveRows() < segment.rows() && !taken.contains(segment)));
    return merges;
  }

  /** Every merge that would improve the table, for OPTIMIZE. */
  static List<List<SegmentEntry>> all(List<SegmentEntry> segments, Predicate<SegmentEntry> stale) {
    Predicate<SegmentEntry> wasteful = stale.or(segment -> segment.deleted() != null);
    return runs(segments, wasteful.or(MergePolicy::isSmall)).stream()
        .filter(run -> run.size() > 1 || wasteful.test(run.get(0)))
        .toList();
  }

  private static boolean isSmall(SegmentEntry segment) {
    return segment.liveRows() < SMALL_ROWS && segment.bytes() < SMALL_BYTES;
  }

  private static List<SegmentEntry> longestBalancedTail(List<SegmentEntry> run) {
    int start = run.size();
    long total = 0;
    long largest = 0;
    for (int first = run.size() - 1; first >= 0; first--) {
      total += run.get(first).liveRows();
      largest = Math.max(largest, run.get(first).liveRows());
      if (total >= GROWTH * largest) {
        start = first;
      }
    }
    return run.subList(start, run.size());
  }

  private static List<List<SegmentEntry>> runs(
      List<SegmentEntry> segments, Predicate<SegmentEntry> member) {
    List<List<SegmentEntry>> runs = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= segments.size(); end++) {
      if (end == segments.size() || !member.test(segments.get(end))) {
        if (end > start) {
          runs.add(segments.subList(start, end));
        }
        start = end + 1;
      }
    }
    return runs;
  }
}
