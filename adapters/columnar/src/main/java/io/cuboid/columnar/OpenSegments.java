package io.cuboid.columnar;

import io.cuboid.columnar.scan.LiveRows;
import io.cuboid.columnar.segment.Segment;
import io.cuboid.columnar.segment.StoreFormat;
import io.cuboid.spi.error.CuboidException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.roaringbitmap.RoaringBitmap;

/**
 * The files of some segments, all opened at once so that a reader keeps them when a later write
 * removes them. A file that cannot be opened fails only the query that needs it.
 */
final class OpenSegments {
  static final OpenSegments NONE = new OpenSegments();

  private final Map<String, Segment> segments = new HashMap<>();
  private final Map<SegmentEntry, LiveRows> opened = new HashMap<>();
  private final Map<SegmentEntry, CuboidException> failures = new HashMap<>();

  private OpenSegments() {}

  /** Opens what {@code previous} has not: files never change, so the rest is shared. */
  OpenSegments(Path folder, List<SegmentEntry> entries, OpenSegments previous) {
    for (SegmentEntry entry : entries) {
      try {
        LiveRows rows = previous.opened.get(entry);
        if (rows == null) {
          Segment known = previous.segments.get(entry.file());
          rows =
              new LiveRows(known != null ? known : segment(folder, entry), deleted(folder, entry));
        }
        opened.put(entry, rows);
        segments.put(entry.file(), rows.segment());
      } catch (CuboidException e) {
        failures.put(entry, e);
      }
    }
  }

  boolean isComplete() {
    return failures.isEmpty();
  }

  LiveRows get(SegmentEntry entry) {
    CuboidException failure = failures.get(entry);
    if (failure != null) {
      throw failure;
    }
    return Objects.requireNonNull(opened.get(entry));
  }

  private static Segment segment(Path folder, SegmentEntry entry) {
    Path file = folder.resolve(entry.file());
    try {
      return Segment.open(file, entry.bytes());
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static RoaringBitmap deleted(Path folder, SegmentEntry entry) {
    RoaringBitmap positions = new RoaringBitmap();
    SegmentEntry.Deleted deleted = entry.deleted();
    if (deleted == null) {
      return positions;
    }
    Path file = folder.resolve(deleted.file());
    try {
      ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
      if (StoreFormat.checksum(bytes) != deleted.checksum()) {
        throw StoreFormat.damaged(file, "it fails its checksum");
      }
      positions.deserialize(bytes);
      return positions;
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static CuboidException unreadable(Path file, IOException cause) {
    return cause instanceof NoSuchFileException
        ? StoreFormat.damaged(file, "it is missing")
        : StoreFormat.failure("read", file, cause);
  }
}
