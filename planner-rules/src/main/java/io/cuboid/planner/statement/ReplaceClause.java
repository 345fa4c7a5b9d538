package io.cuboid.planner.statement;

import java.util.List;

/** Which of a table's rows an {@code INSERT} takes the place of. */
public sealed interface ReplaceClause {
  /** A plain INSERT. */
  record Nothing() implements ReplaceClause {}

  /** {@code REPLACE WHERE}: those that pass a condition, as every new row must. */
  record Where(TargetRows rows) implements ReplaceClause {}

  /**
   * Those that agree with a new row on some columns.
   *
   * @param unique true for {@code REPLACE ON}, whose columns identify a row, and false for {@code
   *     REPLACE PARTITIONS}
   */
  record Matching(List<Name> columns, boolean unique) implements ReplaceClause {}
}
