package io.cuboid.spi.scan;

/**
 * Rows cut into numbered splits that threads read independently. Read one after another, the splits
 * give the rows in their natural order.
 */
public interface Splits extends AutoCloseable {
  int count();

  /** A reader for one thread. Any thread may ask. */
  Cursor cursor();

  /** Called once, after every cursor is closed, whether or not all splits were read. */
  @Override
  default void close() {}
}
