package io.cuboid.spi.change;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An entry of a {@link ChangeLog}. */
public sealed interface ChangeEvent {
  /**
   * A row that was inserted, deleted or updated. Values are as {@link io.cuboid.spi.type.Values}
   * describes.
   *
   * @param scan the position of its scan among those that are followed
   */
  record Row(int scan, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after)
      implements ChangeEvent {}

  /**
   * The end of a transaction: none is open, and all that the source had committed by {@code asOf}
   * has been delivered.
   */
  record TransactionBoundary(LogPosition position, Instant asOf) implements ChangeEvent {}
}
