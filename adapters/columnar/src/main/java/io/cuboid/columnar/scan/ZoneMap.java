package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnChunk;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;

/**
 * Prunes a plain chunk by its minimum, maximum and NULLs: what they say about a condition on its
 * column.
 */
final class ZoneMap {
  private ZoneMap() {}

  static ChunkMatch coverage(Expr condition, ColumnChunk.Plain chunk) {
    if (condition instanceof Expr.And and) {
      ChunkMatch least = ChunkMatch.ALL;
      for (Expr operand : and.operands()) {
        ChunkMatch coverage = coverage(operand, chunk);
        least = coverage.compareTo(least) < 0 ? coverage : least;
      }
      return least;
    }
    if (condition instanceof Expr.IsNull test && test.operand() instanceof Expr.ColumnRef) {
      return hasNulls(chunk) ? ChunkMatch.SOME : ChunkMatch.NONE;
    }
    if (condition instanceof Expr.Not not
        && not.operand() instanceof Expr.IsNull test
        && test.operand() instanceof Expr.ColumnRef) {
      return hasNulls(chunk) ? ChunkMatch.SOME : ChunkMatch.ALL;
    }
    if (condition instanceof Expr.In in && in.operand() instanceof Expr.ColumnRef) {
      boolean allOutside =
          in.values().stream()
              .map(value -> ValueRange.of(Comparison.EQUAL, value))
              .allMatch(range -> range != null && range.coverage(chunk) == ChunkMatch.NONE);
      return allOutside ? ChunkMatch.NONE : ChunkMatch.SOME;
    }
    if (condition instanceof Expr.Compare compare && compare.comparison() == Comparison.NOT_EQUAL) {
      return differing(new Expr.Compare(Comparison.EQUAL, compare.left(), compare.right()), chunk);
    }
    ValueRange range = ValueRange.of(condition);
    return range == null ? ChunkMatch.SOME : range.coverage(chunk);
  }

  private static ChunkMatch differing(Expr equality, ColumnChunk.Plain chunk) {
    return switch (coverage(equality, chunk)) {
      case ALL -> ChunkMatch.NONE;
      case NONE -> hasNulls(chunk) ? ChunkMatch.SOME : ChunkMatch.ALL;
      case SOME -> ChunkMatch.SOME;
    };
  }

  private static boolean hasNulls(ColumnChunk.Plain chunk) {
    return chunk.nulls().max() != 0;
  }
}
