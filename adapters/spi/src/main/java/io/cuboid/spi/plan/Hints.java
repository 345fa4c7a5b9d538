package io.cuboid.spi.plan;

import java.util.OptionalInt;

/**
 * How the user asked for a table to be read. No hint changes an answer.
 *
 * @param external stream through fixed buffers and keep nothing in memory afterwards
 * @param parallel the number of threads to scan with
 * @param noPushdown fetch plain rows and do all the work in the engine
 * @param noRollup read the facts, never a rollup
 */
public record Hints(boolean external, OptionalInt parallel, boolean noPushdown, boolean noRollup) {
  public static final Hints NONE = new Hints(false, OptionalInt.empty(), false, false);
  public static final Hints NO_PUSHDOWN = new Hints(false, OptionalInt.empty(), true, false);

  /** These hints merged with more, whose number of threads prevails. */
  public Hints and(Hints more) {
    return new Hints(
        external || more.external,
        more.parallel.isPresent() ? more.parallel : parallel,
        noPushdown || more.noPushdown,
        noRollup || more.noRollup);
  }
}
