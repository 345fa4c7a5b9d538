package io.cuboid.engine.hash;

import io.cuboid.engine.column.Vectors;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Bitmaps;
import io.cuboid.spi.vector.BytesVector;
import io.cuboid.spi.vector.DoubleVector;
import io.cuboid.spi.vector.FlatVector;
import io.cuboid.spi.vector.LongVector;
import io.cuboid.spi.vector.Vector;
import io.cuboid.spi.vector.WideVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Hashes rows of keys so that rows which group together hash alike. The high bits are the best
 * mixed.
 */
final class Hashing {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ODD = 0x9E3779B97F4A7C15L;
  private static final long NULL = 0x5851F42D4C957F2DL;

  private Hashing() {}

  /** Writes each row's hash. Different seeds give unrelated hashes. */
  static void hash(Batch keys, long seed, long[] hashes) {
    int rows = keys.size();
    Arrays.fill(hashes, 0, rows, mix(seed, NULL));
    for (Vector column : keys.columns()) {
      FlatVector values = Vectors.values(column);
      int[] positions = Vectors.positions(column);
      long[] nulls = values.nulls();
      if (values instanceof LongVector longs && nulls == null) {
        long[] words = longs.values();
        for (int row = 0; row < rows; row++) {
          hashes[row] = mix(hashes[row], words[positions[row]]);
        }
      } else {
        for (int row = 0; row < rows; row++) {
          int at = positions[row];
          long hash = hashes[row];
          hashes[row] = Bitmaps.get(nulls, at) ? mix(hash, NULL) : mixValue(hash, values, at);
        }
      }
    }
  }

  private static long mixValue(long hash, FlatVector values, int row) {
    if (values instanceof BytesVector bytes) {
      return mixBytes(hash, bytes.data(), bytes.offsets()[row], bytes.offsets()[row + 1]);
    }
    if (values instanceof LongVector longs) {
      return mix(hash, longs.values()[row]);
    }
    if (values instanceof DoubleVector doubles) {
      // Adding zero makes -0.0 into 0.0, and this conversion makes all NaNs one.
      return mix(hash, Double.doubleToLongBits(doubles.values()[row] + 0.0));
    }
    WideVector wide = (WideVector) values;
    return mix(mix(hash, wide.highs()[row]), wide.lows()[row]);
  }

  private static long mixBytes(long start, byte[] data, int from, int to) {
    long hash = start;
    int at = from;
    for (; to - at >= Long.BYTES; at += Long.BYTES) {
      hash = mix(hash, (long) WORDS.get(data, at));
    }
    int left = to - at;
    long tail = 0;
    if (data.length - at >= Long.BYTES) {
      tail = (long) WORDS.get(data, at) & ((1L << (Byte.SIZE * left)) - 1);
    } else {
      for (int i = 0; i < left; i++) {
        tail |= (data[at + i] & 0xFFL) << (Byte.SIZE * i);
      }
    }
    return mix(hash, tail | (long) left << 56);
  }

  private static long mix(long hash, long word) {
    long mixed = (hash ^ word) * ODD;
    return (mixed ^ (mixed >>> 32)) * ODD;
  }
}
