package io.cuboid.spi.vector;

import org.jspecify.annotations.Nullable;

/** A vector with one value for each row; there is one kind for each layout. */
public sealed interface FlatVector extends Vector
    permits LongVector, DoubleVector, WideVector, BytesVector {
  /** A set bit for each NULL row, whose value is arbitrary. Null when no row is NULL. */
  long @Nullable [] nulls();

  @Override
  FlatVector select(int[] rows, int count);

  @Override
  default boolean isNull(int row) {
    return Bitmaps.get(nulls(), row);
  }

  @Override
  default FlatVector flatten() {
    return this;
  }
}
