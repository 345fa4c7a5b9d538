package io.cuboid.columnar.segment;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.cuboid.spi.vector.FlatVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment's blocks for one thread: through the mapping or, under the hint {@code external},
 * into reused buffers that leave nothing cached. Both ways give the kernels the same class of
 * buffer, which keeps their calls inlined.
 */
public final class BlockReader implements AutoCloseable {
  private final Segment segment;
  private final boolean external;
  private final @Nullable FileChannel channel;

  /** Room for one block at a time. */
  static final class Scratch {
    private @Nullable ByteBuffer buffer;

    private ByteBuffer take(int length) {
      if (buffer == null || buffer.capacity() < length) {
        buffer = ByteBuffer.allocateDirect(length + length / 8);
      }
      return buffer.clear().limit(length);
    }
  }

  public BlockReader(Segment segment, boolean external) {
    this.segment = segment;
    this.external = external;
    this.channel = external ? openIfStillThere(segment) : null;
  }

  public Segment segment() {
    return segment;
  }

  /** Whether what {@link #read} returns stays valid, whatever becomes of the scratch. */
  boolean isMapped() {
    return channel == null;
  }

  /** A block's checked bytes, valid until the scratch is used again. */
  ByteBuffer read(Block block, Scratch scratch) {
    if (channel == null) {
      return segment.mapped(block).order(LITTLE_ENDIAN);
    }
    ByteBuffer bytes = scratch.take(block.length());
    try {
      while (bytes.hasRemaining()) {
        if (channel.read(bytes, (long) block.offset() + bytes.position()) < 0) {
          throw StoreFormat.damaged(segment.path(), "it ends early");
        }
      }
    } catch (IOException e) {
      throw StoreFormat.failure("read", segment.path(), e);
    }
    segment.check(block, bytes.flip());
    return bytes.asReadOnlyBuffer().order(LITTLE_ENDIAN);
  }

  FlatVector dictionary(int slot, Supplier<FlatVector> load) {
    return external ? load.get() : segment.dictionary(slot, load);
  }

  @Override
  public void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw StoreFormat.failure("close", segment.path(), e);
    }
  }

  private static @Nullable FileChannel openIfStillThere(Segment segment) {
    try {
      return FileChannel.open(segment.path());
    } catch (NoSuchFileException replaced) {
      // A writer removed it after this query began, so only the mapping still has the rows.
      return null;
    } catch (IOException e) {
      throw StoreFormat.failure("read", segment.path(), e);
    }
  }
}
