package io.cuboid.adapter.jdbc;

/**
 * What a server can do with the same meaning as Cuboid, beyond comparing and summing numbers, and
 * the quirks to work around.
 */
enum DialectFeature {
  /** Computes values: constants of every type, casts, CASE, arithmetic, conditions as values. */
  EXPRESSIONS,
  /** Takes ORDER BY with a limit. */
  LIMITS,
  /** Takes NULLS FIRST and NULLS LAST. Others sort NULL as the least value. */
  NULL_ORDER,
  JOINS,
  FULL_JOINS,
  /** Compares every pair of rows in a join that no index serves. */
  JOINS_NEED_INDEX,
  /**
   * Is built for whole queries: any join, UNION ALL, grouping sets and an order without a limit.
   */
  ENGINE,
  /** Gives the row of the empty grouping set even when there are no rows to group. */
  TOTALS_NO_ROWS,
  /** Raises an error when an exact result overflows, and follows IEEE 754 in floating point. */
  CHECKED_ARITHMETIC,
  /** Holds NaN, but does not rank it above every number. */
  UNORDERED_NAN,
  /** Substitutes x for the column a throughout a filter that has a = x, whatever a's collation. */
  SUBSTITUTES_EQUALS,
  /** Prints a REAL to six digits, which is all that an engine's connector then reads. */
  PRINTS_SHORT_REALS,
  /** Its driver gives the UTF-8 of text as bytes. */
  TEXT_AS_BYTES,
  /** Its driver runs each part of a text that has semicolons. */
  SEVERAL_STATEMENTS,
  /** Its driver holds a whole fetch in memory, and takes a new size for each. */
  RESIZES_FETCHES
}
