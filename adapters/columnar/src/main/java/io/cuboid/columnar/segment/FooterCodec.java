package io.cuboid.columnar.segment;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The bytes at the end of a segment: the footer, its length, the format version, a checksum of
 * those three and a magic number. The last four keep their place in every version.
 */
final class FooterCodec {
  private static final long MAGIC = 0x4355_424F_4944_5347L; // "CUBOIDSG" in ASCII
  private static final int CHECKED_TRAILER_BYTES = 2 * Integer.BYTES;
  private static final int TRAILER_BYTES = CHECKED_TRAILER_BYTES + Integer.BYTES + Long.BYTES;
  private static final byte CODED = 0;
  private static final byte PLAIN = 1;

  // The kinds of Encoding, which stand where format 1 has the number of zlib pages.
  private static final int TEXT = -1;
  private static final int SCALED = -2;
  private static final int RUNS = -3;

  private FooterCodec() {}

  static byte[] encode(SegmentFooter footer) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(footer.dictionaries().size());
    for (SegmentFooter.Dictionary dictionary : footer.dictionaries()) {
      out.writeInt(dictionary.size());
      write(out, dictionary.entries());
    }
    out.writeInt(footer.rowGroups().size());
    for (SegmentFooter.RowGroup group : footer.rowGroups()) {
      out.writeInt(group.rows());
      for (ColumnChunk chunk : group.chunks()) {
        if (chunk instanceof ColumnChunk.Coded coded) {
          out.writeByte(CODED);
          write(out, coded.codes());
        } else {
          out.writeByte(PLAIN);
          write(out, (ColumnChunk.Plain) chunk);
        }
      }
    }
    out.writeInt(out.size());
    out.writeInt(footer.version());
    out.writeInt(StoreFormat.checksum(ByteBuffer.wrap(bytes.toByteArray())));
    out.writeLong(MAGIC);
    return bytes.toByteArray();
  }

  static SegmentFooter decode(Path path, ByteBuffer file) {
    int trailer = file.limit() - TRAILER_BYTES;
    if (trailer < 0 || file.getLong(file.limit() - Long.BYTES) != MAGIC) {
      throw StoreFormat.damaged(path, "it does not end as a segment does");
    }
    int length = file.getInt(trailer);
    if (length < 0
        || length > trailer
        || StoreFormat.checksum(file.slice(trailer - length, length + CHECKED_TRAILER_BYTES))
            != file.getInt(trailer + CHECKED_TRAILER_BYTES)) {
      throw StoreFormat.damaged(path, "its footer fails its checksum");
    }
    int version = file.getInt(trailer + Integer.BYTES);
    StoreFormat.checkVersion(path, version);

    ByteBuffer in = file.slice(trailer - length, length);
    List<SegmentFooter.Dictionary> dictionaries =
        list(in.getInt(), () -> new SegmentFooter.Dictionary(in.getInt(), plain(in)));
    Supplier<ColumnChunk> chunk =
        () -> in.get() == CODED ? new ColumnChunk.Coded(packed(in)) : plain(in);
    return new SegmentFooter(
        version,
        dictionaries,
        list(
            in.getInt(),
            () -> new SegmentFooter.RowGroup(in.getInt(), list(dictionaries.size(), chunk))));
  }

  private static void write(DataOutputStream out, ColumnChunk.Plain chunk) throws IOException {
    write(out, chunk.nulls());
    write(out, chunk.values());
    write(out, chunk.highs());
    if (chunk.encoding() instanceof Encoding.Text text) {
      out.writeInt(TEXT);
      out.writeInt(text.bytes());
      write(out, text.symbols());
      write(out, text.starts());
      write(out, text.pages());
    } else if (chunk.encoding() instanceof Encoding.Scaled scaled) {
      out.writeInt(SCALED);
      out.writeLong(scaled.factor());
      write(out, scaled.integers());
    } else if (chunk.encoding() instanceof Encoding.Runs runs) {
      out.writeInt(RUNS);
      write(out, runs.starts());
      out.writeInt(runs.count());
      write(out, runs.values());
    } else {
      write(out, chunk.encoding().blocks().toList());
    }
  }

  private static void write(DataOutputStream out, List<Block> pages) throws IOException {
    out.writeInt(pages.size());
    for (Block page : pages) {
      write(out, page);
    }
  }

  private static void write(DataOutputStream out, PackedIntegers packed) throws IOException {
    out.writeLong(packed.min());
    out.writeLong(packed.max());
    write(out, packed.slices());
    write(out, packed.aligned());
  }

  private static void write(DataOutputStream out, Block block) throws IOException {
    out.writeInt(block.offset());
    out.writeInt(block.length());
    out.writeInt(block.checksum());
  }

  private static ColumnChunk.Plain plain(ByteBuffer in) {
    return new ColumnChunk.Plain(packed(in), packed(in), packed(in), encoding(in));
  }

  private static Encoding encoding(ByteBuffer in) {
    int kind = in.getInt();
    return switch (kind) {
      case 0 -> Encoding.NONE;
      case TEXT ->
          new Encoding.Text(in.getInt(), block(in), packed(in), list(in.getInt(), () -> block(in)));
      case SCALED -> new Encoding.Scaled(in.getLong(), packed(in));
      case RUNS -> new Encoding.Runs(packed(in), in.getInt(), packed(in));
      default -> new Encoding.ZlibText(list(kind, () -> block(in)));
    };
  }

  private static PackedIntegers packed(ByteBuffer in) {
    PackedIntegers packed = new PackedIntegers(in.getLong(), in.getLong(), block(in), block(in));
    // Most are all zeros, and sharing one instance matters because the footers of a wide table stay
    // in memory.
    return packed.min() == 0 && packed.max() == 0 ? PackedIntegers.ZEROS : packed;
  }

  private static Block block(ByteBuffer in) {
    Block block = new Block(in.getInt(), in.getInt(), in.getInt());
    return block.length() == 0 ? Block.ABSENT : block;
  }

  private static <T> List<T> list(int size, Supplier<T> element) {
    List<T> list = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      list.add(element.get());
    }
    return list;
  }
}
