package io.cuboid.columnar.segment;

import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Writes one segment file, a row group at a time. */
public final class SegmentWriter implements AutoCloseable {
  static final int FULL_ROWS = 4_000_000;
  private static final int FULL_BYTES = 512 << 20;

  /**
   * The limit in bytes on the dictionaries of all columns together, with which a wide table would
   * fill the heap.
   */
  private static final long DICTIONARY_BYTES =
      Math.min(FULL_BYTES, Runtime.getRuntime().maxMemory() / 8);

  /** A segment of this many rows is not merged again, so it may end early. */
  private static final int ENOUGH_ROWS = 1 << 20;

  private final FileChannel channel;
  private final OutputStream file;
  private final BlockWriter blocks;
  private final ChunkWriter chunks;

  /** By column, the dictionaries that still take values, and those that are in the file. */
  private final Map<Integer, DictionaryBuilder> open = new TreeMap<>();

  private final SegmentFooter.Dictionary[] written;
  private final List<SegmentFooter.RowGroup> rowGroups = new ArrayList<>();
  private int rows;

  /**
   * Whether later rows are better off in a new segment, with new dictionaries, than as plain
   * chunks.
   */
  private boolean outOfDictionaryRoom;

  /** Takes over a new, empty file. */
  public SegmentWriter(FileChannel channel, List<Type> types) {
    this.channel = channel;
    file = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 18);
    blocks = new BlockWriter(file);
    chunks = new ChunkWriter(blocks);
    written = new SegmentFooter.Dictionary[types.size()];
    for (int field = 0; field < written.length; field++) {
      open.put(field, new DictionaryBuilder(types.get(field)));
    }
  }

  public int rows() {
    return rows;
  }

  public boolean isFull() {
    return outOfDictionaryRoom || rows >= FULL_ROWS || blocks.bytesWritten() >= FULL_BYTES;
  }

  public void writeRowGroup(Batch group) throws IOException {
    long[] codes = new long[group.size()];
    List<ColumnChunk> columns = new ArrayList<>();
    long held = open.values().stream().mapToLong(DictionaryBuilder::retainedBytes).sum();
    for (int field = 0; field < written.length; field++) {
      FlatVector values = group.column(field).flatten();
      DictionaryBuilder dictionary = open.get(field);
      boolean coded = false;
      if (dictionary != null) {
        held -= dictionary.retainedBytes();
        coded = values.type().layout() != Layout.WIDE && dictionary.encode(values, codes);
        held += dictionary.retainedBytes();
        held -= coded ? 0 : endDictionary(field);
      }
      columns.add(coded ? chunks.coded(codes, group.size()) : chunks.plain(values));
      while (held > DICTIONARY_BYTES) {
        held -= endDictionary(largestDictionary());
        outOfDictionaryRoom = rows + group.size() >= ENOUGH_ROWS;
      }
    }
    rowGroups.add(new SegmentFooter.RowGroup(group.size(), columns));
    rows += group.size();
  }

  /**
   * Ends the file and makes it durable.
   *
   * @return its length in bytes
   */
  public long finish() throws IOException {
    for (int field : List.copyOf(open.keySet())) {
      endDictionary(field);
    }
    file.write(
        FooterCodec.encode(new SegmentFooter(StoreFormat.VERSION, List.of(written), rowGroups)));
    file.flush();
    channel.force(true);
    return channel.size();
  }

  private int largestDictionary() {
    return Collections.max(
            open.entrySet(),
            Map.Entry.comparingByValue(Comparator.comparingLong(DictionaryBuilder::retainedBytes)))
        .getKey();
  }

  /** Writes a column's dictionary, after which its chunks are plain. Returns the bytes freed. */
  private long endDictionary(int field) throws IOException {
    DictionaryBuilder dictionary = Objects.requireNonNull(open.remove(field));
    written[field] = chunks.dictionary(dictionary.entries());
    return dictionary.retainedBytes();
  }

  @Override
  public void close() throws IOException {

    channel.close();
  }
}
