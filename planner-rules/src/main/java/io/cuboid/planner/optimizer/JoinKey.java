package io.cuboid.planner.optimizer;

import java.util.List;

/** The two sides of an equality in a join: each one's values, and the rows of its input. */
record JoinKey(ColumnValues left, double leftRows, ColumnValues right, double rightRows) {
  boolean isKnown() {
    return left.known() && right.known();
  }

  /** One in so many pairs of rows match. Without statistics, the smaller table has the key. */
  double distinctValues() {
    return isKnown()
        ? Math.max(left.countAgainst(right, leftRows), right.countAgainst(left, rightRows))
        : Math.min(left.count(), right.count());
  }

  /**
   * The same for a key of several columns, given that figure for each. They are rarely independent:
   * there are no more keys than rows.
   */
  static double distinctValues(List<JoinKey> keys, double[] each) {
    double most = 1;
    double product = 1;
    double leftRows = 1;
    double rightRows = 1;
    for (int at = 0; at < each.length; at++) {
      most = Math.max(most, each[at]);
      product *= each[at];
      leftRows = Math.max(leftRows, keys.get(at).left.tableRows());
      rightRows = Math.max(rightRows, keys.get(at).right.tableRows());
    }
    return Math.max(most, Math.min(product, Math.min(leftRows, rightRows)));
  }
}
