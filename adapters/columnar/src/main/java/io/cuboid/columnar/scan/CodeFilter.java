package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnChunk;
import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.columnar.segment.PackedReader;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.FlatVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition on one dictionary-coded column, evaluated once for each entry of the dictionary. */
final class CodeFilter implements RowFilter {
  private final ColumnReader column;
  private final CompiledExpr condition;
  private final int[] codeBuffer;
  private @Nullable FlatVector dictionary;
  private boolean usable;

  /** For each code, 1 if it passes. */
  private byte[] passes = {};

  /** For each code, how many lower ones pass. */
  private int[] passingBelow = {};

  CodeFilter(Expr condition, ColumnReader column, ScanContext context) {
    this.column = column;
    this.condition =
        context
            .evaluator()
            .compile(condition.substitute(unused -> new Expr.ColumnRef(0, column.type())));
    codeBuffer = new int[context.batchRows()];
  }

  /**
   * Prepares for the column's current chunk, and returns whether it can be filtered on its codes.
   */
  boolean prepare() {
    if (!(column.chunk() instanceof ColumnChunk.Coded) || column.hasLargeDictionary()) {
      return false;
    }
    if (dictionary != column.dictionary()) {
      dictionary = column.dictionary();
      usable = evaluate(dictionary);
    }
    return usable;
  }

  PackedReader codes() {
    return column.codes();
  }

  ChunkMatch coverage() {
    return coverage((int) codes().packed().min(), (int) codes().packed().max());
  }

  /** How many of the codes from {@code first} to {@code last} pass. */
  ChunkMatch coverage(int first, int last) {
    int passing = passingBelow[last + 1] - passingBelow[first];
    return passing == 0
        ? ChunkMatch.NONE
        : passing > last - first ? ChunkMatch.ALL : ChunkMatch.SOME;
  }

  /**
   * The fraction of the dictionary's entries that pass, as an estimate of the filter's selectivity.
   */
  @Override
  public double share() {
    return (double) passingBelow[passes.length] / passes.length;
  }

  /** Keeps, in place, the rows that pass, and returns their number. */
  @Override
  public int keep(int[] rows, int count) {
    codes().gather(rows, count, codeBuffer);
    int[] codes = codeBuffer;
    byte[] passing = passes;
    int kept = 0;
    // No branch, so that the speed does not depend on how many rows pass.
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += passing[codes[i]];
    }
    return kept;
  }

  private boolean evaluate(FlatVector entries) {
    int[] passing = new int[entries.size()];
    int count;
    try {
      count = condition.select(new Batch(List.of(entries), entries.size()), passing);
    } catch (CuboidException e) {
      // An entry raised an error, but other conditions may rule out every row that has it. So the
      // rows are evaluated instead.
      return false;
    }
    passes = new byte[entries.size()];
    for (int i = 0; i < count; i++) {
      passes[passing[i]] = 1;
    }
    passingBelow = new int[entries.size() + 1];
    for (int code = 0; code < passes.length; code++) {
      passingBelow[code + 1] = passingBelow[code] + passes[code];
    }
    return true;
  }
}
