package io.cuboid.columnar.segment;

import static io.cuboid.columnar.segment.PackedIntegers.ZEROS;

import io.cuboid.columnar.segment.PackedWriter.Values;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.WideVector;
import java.io.IOException;
import java.util.Arrays;

/** Encodes vectors as chunks, and appends their blocks to a segment file. */
final class ChunkWriter {
  private final PackedWriter packer;
  private final TextWriter texts;

  ChunkWriter(BlockWriter blocks) {
    packer = new PackedWriter(blocks);
    texts = new TextWriter(blocks, packer);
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
    return new ColumnChunk.Plain(flags, packer.pack(Values.of(integers(vector)), nulls, rows));
  }

  /** The values of a vector of longs or doubles, as integers that keep every bit. */
  static long[] integers(FlatVector vector) {
    if (vector instanceof DoubleVector doubles) {
      long[] bits = new long[vector.size()];
      Arrays.setAll(
          bits,
          row -> ColumnChunk.Plain.flipNegative(Double.doubleToRawLongBits(doubles.values()[row])));
      return bits;
    }
    return ((LongVector) vector).values();
  }

  private PackedIntegers nullFlags(FlatVector vector) throws IOException {
    long[] nulls = vector.nulls();
    return nulls == null
        ? ZEROS
        : packer.pack(Values.each(row -> (nulls[row >>> 6] >>> row) & 1), null, vector.size());
  }
}
