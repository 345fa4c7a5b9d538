package io.cuboid.planner.statement;

import java.util.List;

/** The REPLACE clause of an {@code INSERT}: which existing rows are deleted first. */
public sealed interface ReplaceClause {
  /** A plain INSERT. */
  record Nothing() implements ReplaceClause {}

  /** {@code REPLACE WHERE}: the rows that pass a condition, which every new row must pass too. */
  record Where(TargetRows rows) implements ReplaceClause {}

  /**
   * The rows that agree with a new row on some columns.
   *
   * @param unique true for {@code REPLACE ON}, whose columns identify a row, and false for {@code
   *     REPLACE PARTITIONS}
   */
  record Matching(List<Name> columns, boolean unique) implements ReplaceClause {}
}
