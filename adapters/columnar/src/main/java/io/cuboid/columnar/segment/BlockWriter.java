package io.cuboid.columnar.segment;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Appends blocks to a segment file. */
final class BlockWriter {
  /**
   * The most bytes of blocks, which leaves room for the footer in a file that must fit one mapping.
   */
  private static final int MAX_BYTES = Integer.MAX_VALUE - (64 << 20);

  private final OutputStream file;
  private ByteBuffer block = ByteBuffer.allocate(0);
  private int written;

  BlockWriter(OutputStream file) {
    this.file = file;
  }

  int bytesWritten() {
    return written;
  }

  /** A buffer for the next block, which {@link #end} writes up to its position. */
  ByteBuffer start(int maxLength) {
    if (block.capacity() < maxLength) {
      block = ByteBuffer.allocate(maxLength).order(LITTLE_ENDIAN);
    }
    return block.clear();
  }

  Block end() throws IOException {
    return write(block.array(), 0, block.position());
  }

  Block write(byte[] bytes, int start, int length) throws IOException {
    if (length > MAX_BYTES - written) {
      throw SqlState.LIMIT_EXCEEDED.error("The rows of one batch are too large to store");
    }
    Block stored =
        new Block(written, length, StoreFormat.checksum(ByteBuffer.wrap(bytes, start, length)));
    file.write(bytes, start, length);
    written += length;
    return stored;
  }
}
