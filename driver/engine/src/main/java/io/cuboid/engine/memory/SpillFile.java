package io.cuboid.engine.memory;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One operator's temporary file, made on the first write. Safe for any number of threads. */
public final class SpillFile implements AutoCloseable {
  /**
   * The most bytes for one read or write. The JDK copies through a native buffer of that size, and
   * keeps it.
   */
  private static final int MOST_PER_TRANSFER = 1 << 19;

  /** Makes temporary files. Its {@code toString} names the place in errors. */
  public interface Folder {
    SeekableByteChannel create() throws IOException;
  }

  /**
   * A folder whose files only their owner may read, and that are deleted even if the process is
   * killed.
   */
  public record Directory(Path path) implements Folder {
    @Override
    public SeekableByteChannel create() throws IOException {
      if (!Files.isDirectory(path)) {
        Files.createDirectories(path);
      }
      Path file = Files.createTempFile(path, "cuboid-", ".spill");
      try {
        return Files.newByteChannel(file, READ, WRITE, DELETE_ON_CLOSE);
      } catch (IOException e) {
        Files.deleteIfExists(file);
        throw e;
      }
    }

    @Override
    public String toString() {
      return path.toString();
    }
  }

  private final Folder folder;
  private @Nullable SeekableByteChannel channel;
  private long size;

  public SpillFile(Folder folder) {
    this.folder = folder;
  }

  public synchronized long size() {
    return size;
  }

  /** Appends a block and returns where it starts. */
  synchronized long write(byte[] block) {
    SeekableByteChannel file = channel();
    try {
      file.position(size);
      for (int done = 0; done < block.length; ) {
        done += file.write(part(block, done));
      }
    } catch (IOException e) {
      throw failure(SqlState.DISK_FULL, "write", e);
    }
    size += block.length;
    return size - block.length;
  }

  byte[] read(long offset, int length) {
    byte[] block = new byte[length];
    synchronized (this) {
      try {
        SeekableByteChannel file = channel().position(offset);
        for (int done = 0; done < length; ) {
          int count = file.read(part(block, done));
          if (count < 0) {
            throw new EOFException("it ends early");
          }
          done += count;
        }
      } catch (IOException e) {
        throw failure(SqlState.IO_ERROR, "read", e);
      }
    }
    return block;
  }

  @Override
  public synchronized void close() {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw failure(SqlState.IO_ERROR, "remove", e);
    }
  }

  private static ByteBuffer part(byte[] block, int from) {
    return ByteBuffer.wrap(block, from, Math.min(block.length - from, MOST_PER_TRANSFER));
  }

  private SeekableByteChannel channel() {
    try {
      if (channel == null) {
        channel = folder.create();
      }
      return channel;
    } catch (IOException e) {
      throw failure(SqlState.IO_ERROR, "create", e);
    }
  }

  private CuboidException failure(SqlState state, String verb, IOException cause) {
    if (cause instanceof ClosedByInterruptException) {
      return SqlState.CANCELLED.error("The query's thread was interrupted", cause);
    }
    return state.error(
        "Could not "
            + verb
            + " a temporary file in "
            + folder
            + " ("
            + cause.getMessage()
            + "); make room there, set temp_directory or raise memory_limit",
        cause);
  }
}
