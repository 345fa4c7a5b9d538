package io.cuboid.planner.statement;

import java.util.Locale;

/** What {@code CREATE}, {@code DROP} and {@code SHOW CREATE} work on. */
public enum ObjectKind {
  TABLE,
  WIDE_TABLE,
  VIEW,
  CUBE,
  ROLLUP,
  SOURCE,
  REPORT;

  /** Whether such an object lives in {@code main}, where no two relations share a name. */
  public boolean isRelation() {
    return this != SOURCE && this != REPORT;
  }

  /** Whether it is rows in the store under its own name. */
  public boolean isStored() {
    return this == TABLE || this == WIDE_TABLE;
  }

  /** As statements spell it. */
  @Override
  public String toString() {
    return name().replace('_', ' ');
  }

  /** The kind in messages, and in the stored catalog. */
  public String noun() {
    return toString().toLowerCase(Locale.ROOT);
  }
}
