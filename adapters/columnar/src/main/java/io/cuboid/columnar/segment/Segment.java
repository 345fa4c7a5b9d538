package io.cuboid.columnar.segment;

import io.cuboid.spi.vector.FlatVector;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A segment file, mapped. The mapping keeps the rows readable after a writer removes the file, and
 * holds no file descriptor. Shared by all queries.
 */
public final class Segment {
  private final Path path;
  private final ByteBuffer mapping;
  private final Set<Integer> checkedOffsets = ConcurrentHashMap.newKeySet();
  private final Map<Integer, SoftReference<FlatVector>> dictionaries = new ConcurrentHashMap<>();
  private volatile @Nullable SegmentFooter footer;
  private volatile @Nullable FileTime checkedAsOf;

  private Segment(Path path, ByteBuffer mapping) {
    this.path = path;
    this.mapping = mapping;
  }

  public static Segment open(Path path, long length) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      checkLength(path, channel.size(), length);
      return new Segment(path, channel.map(FileChannel.MapMode.READ_ONLY, 0, length));
    }
  }

  /**
   * Call before each query reads. Touching a mapping past its file's end is a JVM error, and what
   * was written over the file shows in the mapping, so its blocks need checking again.
   */
  public void checkIntact() {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      checkLength(path, file.size(), mapping.limit());
      if (!file.lastModifiedTime().equals(checkedAsOf)) {
        checkedOffsets.clear();
        checkedAsOf = file.lastModifiedTime();
      }
    } catch (NoSuchFileException replaced) {
      // The file was removed, but the mapping still holds its bytes.
    } catch (IOException e) {
      throw StoreFormat.failure("read", path, e);
    }
  }

  public SegmentFooter footer() {
    SegmentFooter known = footer;
    if (known == null) {
      checkIntact();
      known = FooterCodec.decode(path, mapping);
      footer = known;
    }
    return known;
  }

  /** The whole file, once every checksum in it has been verified afresh. */
  public ByteBuffer checkedBytes() {
    checkIntact();
    FooterCodec.decode(path, mapping)
        .blocks()
        .forEach(block -> check(block, mapping.slice(block.offset(), block.length())));
    return mapping.duplicate();
  }

  Path path() {
    return path;
  }

  /** A block's bytes in the mapping, checked on first use. */
  ByteBuffer mapped(Block block) {
    ByteBuffer bytes = mapping.slice(block.offset(), block.length());
    if (!checkedOffsets.contains(block.offset())) {
      check(block, bytes);
      checkedOffsets.add(block.offset());
    }
    return bytes;
  }

  void check(Block block, ByteBuffer bytes) {
    if (StoreFormat.checksum(bytes) != block.checksum()) {
      throw StoreFormat.damaged(
          path, "the block at byte " + block.offset() + " fails its checksum");
    }
  }

  /** A column's dictionary, kept for as long as the heap has room. */
  FlatVector dictionary(int slot, Supplier<FlatVector> load) {
    FlatVector dictionary = kept(slot);
    if (dictionary == null) {
      // Threads that need the same one wait for each other, and do not each fill the heap with it.
      synchronized (footer().dictionaries().get(slot)) {
        dictionary = kept(slot);
        if (dictionary == null) {
          dictionary = load.get();
          dictionaries.put(slot, new SoftReference<>(dictionary));
        }
      }
    }
    return dictionary;
  }

  boolean holdsDictionary(int slot) {
    return kept(slot) != null;
  }

  private @Nullable FlatVector kept(int slot) {
    SoftReference<FlatVector> kept = dictionaries.get(slot);
    return kept == null ? null : kept.get();
  }

  private static void checkLength(Path path, long actual, long expected) {
    if (actual != expected) {
      throw StoreFormat.damaged(path, "it has " + actual + " bytes instead of " + expected);
    }
  }
}
