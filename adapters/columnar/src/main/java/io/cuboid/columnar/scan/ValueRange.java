package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnChunk;
import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.columnar.segment.Encoding;
import io.cuboid.columnar.segment.PackedIntegers;
import io.cuboid.columnar.segment.PackedReader;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Layout;
import io.cuboid.spi.type.Values;
import io.cuboid.spi.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** The values of the LONG layout from {@code least} to {@code most}, ends included. */
record ValueRange(long least, long most) {
  private static final ValueRange NO_VALUE = new ValueRange(1, 0);

  /** The range that a condition on one column is equivalent to, or null if there is none. */
  static @Nullable ValueRange of(Expr condition) {
    if (condition instanceof Expr.And and) {
      long least = Long.MIN_VALUE;
      long most = Long.MAX_VALUE;
      for (Expr operand : and.operands()) {
        ValueRange range = of(operand);
        if (range == null) {
          return null;
        }
        least = Math.max(least, range.least);
        most = Math.min(most, range.most);
      }
      return new ValueRange(least, most);
    }
    if (condition instanceof Expr.Compare compare) {
      if (compare.left() instanceof Expr.ColumnRef && compare.right() instanceof Expr.Literal to) {
        return of(compare.comparison(), to);
      }
      if (compare.right() instanceof Expr.ColumnRef && compare.left() instanceof Expr.Literal to) {
        return of(compare.comparison().swapped(), to);
      }
    }
    return null;
  }

  static @Nullable ValueRange of(Comparison comparison, Expr.Literal literal) {
    Object value = literal.value();
    if (value == null || literal.type().layout() != Layout.LONG) {
      return null;
    }
    long constant = Values.toLong(value, literal.type());
    return switch (comparison) {
      case EQUAL, NOT_DISTINCT -> new ValueRange(constant, constant);
      case LESS_OR_EQUAL -> new ValueRange(Long.MIN_VALUE, constant);
      case GREATER_OR_EQUAL -> new ValueRange(constant, Long.MAX_VALUE);
      case LESS ->
          constant == Long.MIN_VALUE ? NO_VALUE : new ValueRange(Long.MIN_VALUE, constant - 1);
      case GREATER ->
          constant == Long.MAX_VALUE ? NO_VALUE : new ValueRange(constant + 1, Long.MAX_VALUE);
      case NOT_EQUAL -> null;
    };
  }

  /** Keeps, in place, the rows of a column's plain chunk that lie in this range. */
  int keep(ColumnReader column, int[] rows, int count, int[] scratch) {
    if (least > most) {
      return 0;
    }
    if (column.chunk() instanceof ColumnChunk.Plain chunk
        && column.isStored()
        && chunk.encoding() instanceof Encoding.None
        && chunk.nulls().max() == 0
        && chunk.values().bits() < Integer.SIZE - 1) {
      return keepNarrow(column.plainValues(), rows, count, scratch);
    }
    LongVector vector = (LongVector) column.read(rows, count);
    long[] values = vector.values();
    long[] nulls = vector.nulls();
    long from = least;
    long width = most - least;
    int kept = 0;
    // No branch, so that the speed does not depend on how many rows pass.
    if (nulls == null) {
      for (int i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += atMost(values[i] - from, width);
      }
      return kept;
    }

    for (int i = 0; i < count; i++) {
      int isNull = (int) (nulls[i >>> 6] >>> i) & 1;
      rows[kept] = rows[i];
      kept += ~isNull & atMost(values[i] - from, width);
    }
    return kept;
  }

  /** Compares the values' low 32 bits, which tell those of a narrow chunk apart. */
  private int keepNarrow(PackedReader values, int[] rows, int count, int[] lows) {
    long from = Math.max(least, values.packed().min());
    long to = Math.min(most, values.packed().max());
    if (from > to) {
      return 0;
    }
    values.gather(rows, count, lows);
    int first = (int) from;
    int last = (int) to;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += ~((lows[i] - first) | (last - lows[i])) >>> 31;
    }
    return kept;
  }

  /** 1 if {@code distance <= width} as unsigned numbers, and otherwise 0. */
  private static int atMost(long distance, long width) {
    long borrow = (~width & distance) | (~(width ^ distance) & (width - distance));
    return (int) (~borrow >>> 63);
  }

  ChunkMatch coverage(ColumnChunk.Plain chunk) {
    PackedIntegers values = chunk.values();
    boolean hasNulls = chunk.nulls().max() != 0;
    if (Math.max(least, values.min()) > Math.min(most, values.max())) {
      return ChunkMatch.NONE;
    }
    return least <= values.min() && values.max() <= most && !hasNulls
        ? ChunkMatch.ALL
        : ChunkMatch.SOME;
  }
}
