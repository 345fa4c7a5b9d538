package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.PackedIntegers.ZEROS;

import io.cuboid.columnar.segment.PackedWriter.Values;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.WideVector;
import java.io.IOException;

/** Encodes vectors as chunks, and appends their blocks to a segment file. */
final class ChunkWriter {
  private final PackedWriter packer;
  private final TextWriter texts;
  private final NumberWriter numbers;

  ChunkWriter(BlockWriter blocks) {
    packer = new PackedWriter(blocks);
    texts = new TextWriter(blocks, packer);
    numbers = new NumberWriter(packer);
  }

  ColumnChunk.Coded coded(long[] codes, int rows) throws IOException {
    return new ColumnChunk.Coded(packer.codes(codes, rows));
  }

  SegmentFooter.Dictionary dictionary(FlatVector entries) throws IOException {
    return new SegmentFooter.Dictionary(
        entries.size(),
        entries instanceof BytesVector text
            ? texts.write(text, nullFlags(text), true)
            : plain(entries));
  }

  ColumnChunk.Plain plain(FlatVector vector) throws IOException {
    int rows = vector.size();
    long[] nulls = vector.nulls();
    PackedIntegers flags = nullFlags(vector);
    if (vector instanceof BytesVector text) {
      return texts.write(text, flags, false);
    }
    if (vector instanceof WideVector wide) {
      PackedIntegers lows = packer.pack(Values.of(wide.lows()), nulls, rows);
      PackedIntegers highs = packer.pack(Values.of(wide.highs()), nulls, rows);
      return new ColumnChunk.Plain(flags, lows, highs, Encoding.NONE);
    }
    return numbers.write(vector, flags);
  }

  private PackedIntegers nullFlags(FlatVector vector) throws IOException {
    long[] nulls = vector.nulls();
    return nulls == null
        ? ZEROS
        : packer.pack(Values.each(row -> (nulls[row >>> 6] >>> row) & 1), null, vector.size());
  }
}
