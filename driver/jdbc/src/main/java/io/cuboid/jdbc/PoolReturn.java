package io.cuboid.jdbc;

import java.sql.Connection;

/**
 * Recognizes a pool that takes a connection back without {@code endRequest}. By default HikariCP
 * calls only {@code clearWarnings} then, which programs and tools also call in the midst of their
 * work. The caller tells them apart: the pool calls it from {@code close} of the borrower's handle.
 */
final class PoolReturn {
  private static final StackWalker CALLERS =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private PoolReturn() {}

  /** Whether this thread is inside {@code close} of a connection that wraps the driver's. */
  static boolean isUnderWay() {
    return CALLERS.walk(
        frames ->
            frames.anyMatch(
                frame ->
                    Connection.class.isAssignableFrom(frame.getDeclaringClass())
                        && frame.getMethodName().equals("close")));
  }
}
