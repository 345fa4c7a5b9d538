package io.cuboid.adapter.csv;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One file and the options to read it with.
 *
 * @param name the file as messages name it
 */
record CsvFile(Path path, String name, CsvOptions options) {
  private static final int BLOCK_BYTES = 1 << 16;

  /**
   * Identifies one version of a file. Clocks tick too slowly to show a quick second write of a
   * small file, hence the checksum of its start.
   */
  record Version(long size, FileTime modified, @Nullable Object identity, long startChecksum) {}

  Version stamp() {
    try (InputStream bytes = Files.newInputStream(path)) {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      CRC32C checksum = new CRC32C();
      checksum.update(bytes.readNBytes(BLOCK_BYTES));
      return new Version(file.size(), file.lastModifiedTime(), file.fileKey(), checksum.getValue());
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The text between two byte positions. Unless the file {@link #canBeCut}, it starts at 0. */
  TextInput open(long from, long to) {
    try {
      SeekableByteChannel channel = Files.newByteChannel(path);
      try {
        InputStream bytes = Channels.newInputStream(channel.position(from));
        return new TextInput(
            isGzip(name) ? new GZIPInputStream(bytes, BLOCK_BYTES) : bytes,
            options.encoding(),
            from,
            to);
      } catch (IOException e) {
        channel.close();
        throw e;
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Just past the first line feed from a byte on, or -1 if none is near. */
  long lineStartAfter(long from) {
    try (SeekableByteChannel channel = Files.newByteChannel(path)) {
      byte[] block = Channels.newInputStream(channel.position(from)).readNBytes(BLOCK_BYTES);
      for (int at = 0; at < block.length; at++) {
        if (block[at] == '\n') {
          return from + at + 1;
        }
      }
      return -1;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Whether reading can start after any line: a line end is one byte and no state crosses it. */
  boolean canBeCut() {
    Charset encoding = options.encoding();
    return !isGzip(name)
        && encoding.canEncode()
        && Arrays.equals("\r\n".getBytes(encoding), new byte[] {'\r', '\n'})
        && !encoding.name().matches(".*(2022|5022|JIS).*");
  }

  static char usualDelimiter(String name) {
    return name.matches("(?is).*\\.tsv(\\.gz)?") ? '\t' : ',';
  }

  CuboidException error(long row, String problem) {
    return SqlState.BAD_DATA.error(name + ", row " + row + ": " + problem);
  }

  CuboidException unreadable(IOException cause) {
    return SqlState.IO_ERROR.error("Cannot read " + name + ": " + cause, cause);
  }

  static boolean isGzip(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz");
  }
}
