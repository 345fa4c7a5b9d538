package io.cuboid.columnar.segment;

import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** What all of the store's files share: a version, checksums, and the errors about them. */
public final class StoreFormat {
  public static final int VERSION = 2;
  private static final int OLDEST_READABLE_VERSION = 1;

  private StoreFormat() {}

  /** The CRC32C of the buffer's remaining bytes, which it leaves unread. */
  public static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.duplicate());
    return (int) crc.getValue();
  }

  /**
   * Call this after verifying the checksum that covers the version, so that a damaged file is never
   * reported as one of another version.
   */
  public static void checkVersion(Path file, int version) {
    if (version > VERSION) {
      throw SqlState.NOT_SUPPORTED.error(
          file + " was written by a newer Cuboid (format " + version + "); upgrade to open it");
    }
    if (version < OLDEST_READABLE_VERSION) {
      throw SqlState.NOT_SUPPORTED.error(
          file + " has format " + version + ", which is too old for this Cuboid to read");
    }
  }

  public static CuboidException damaged(Path file, String problem) {
    return SqlState.DAMAGED_FILE.error(file + " is damaged: " + problem);
  }

  /** An I/O failure, where {@code action} completes "Cannot ...". */
  public static CuboidException failure(String action, Path file, IOException cause) {
    String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.toString();
    // The JDK has no exception class for a full disk.
    boolean full = reason.contains("No space left") || reason.contains("not enough space");
    return (full ? SqlState.DISK_FULL : SqlState.IO_ERROR)
        .error("Cannot " + action + " " + file + ": " + reason, cause);
  }
}
