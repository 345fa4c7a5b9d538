package io.cuboid.jdbc.session;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;

/** Turns whatever a session throws into an error with a SQLState and a message for its user. */
public final class ErrorTranslator {
  private ErrorTranslator() {}

  public static CuboidException explain(Throwable failure) {
    if (failure instanceof CuboidException known) {
      return known;
    } else if (failure instanceof OutOfMemoryError) {
      return SqlState.OUT_OF_MEMORY.error("The Java heap is full; raise -Xmx", failure);
    } else if (failure instanceof StackOverflowError) {
      return SqlState.LIMIT_EXCEEDED.error("The statement is nested too deeply", failure);
    }
    return SqlState.INTERNAL_ERROR.error("Internal error in Cuboid: " + failure, failure);
  }
}
