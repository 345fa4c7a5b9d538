package io.cuboid.columnar.scan;

import io.cuboid.columnar.segment.ColumnChunk;
import io.cuboid.columnar.segment.ColumnReader;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.scan.LengthUnit;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Any condition, evaluated on its columns' values for the rows that are still in question. */
final class ValueFilter {
  private final Expr condition;
  private final int soleColumn;
  private final @Nullable ValueRange range;
  private final List<ColumnReader> inputs;
  private final CompiledExpr computation;
  private final int[] passing;

  /** Present if the condition needs only the length of its sole column. */
  private final @Nullable LengthUnit lengthUnit;

  private @Nullable EntryFilter entries;

  ValueFilter(Expr condition, List<ColumnReader> columns, ScanContext context) {
    this.condition = condition;
    soleColumn = soleColumn(condition);
    range = soleColumn >= 0 ? ValueRange.of(condition) : null;
    List<Integer> used = condition.references().stream().boxed().toList();
    inputs = used.stream().map(columns::get).toList();
    Expr overInputs =
        condition.substitute(
            column -> new Expr.ColumnRef(used.indexOf(column), columns.get(column).type()));
    computation = context.evaluator().compile(overInputs);
    passing = new int[context.batchRows()];
    lengthUnit = soleColumn >= 0 ? LengthUnit.sufficientFor(List.of(condition), soleColumn) : null;
  }

  /** The column whose value alone decides a condition, or -1. */
  static int soleColumn(Expr condition) {
    BitSet columns = condition.references();
    return columns.cardinality() == 1 && condition.isDeterministic() ? columns.nextSetBit(0) : -1;
  }

  int soleColumn() {
    return soleColumn;
  }

  ChunkMatch coverage() {
    return soleColumn >= 0 && inputs.get(0).chunk() instanceof ColumnChunk.Plain chunk
        ? ZoneMap.coverage(condition, chunk)
        : ChunkMatch.SOME;
  }

  /** Keeps, in place, the rows that pass, and returns their number. */
  int keep(int[] rows, int count) {
    if (range != null && inputs.get(0).chunk() instanceof ColumnChunk.Plain) {
      return range.keep(inputs.get(0), rows, count, passing);
    }
    if (soleColumn >= 0 && inputs.get(0).hasLargeDictionary()) {
      entries =
          entries == null
              ? new EntryFilter(computation, lengthUnit, inputs.get(0), passing.length)
              : entries;
      return entries.keep(rows, count);
    }
    List<Vector> values = new ArrayList<>(inputs.size());
    for (ColumnReader input : inputs) {
      values.add(
          lengthUnit == null
              ? input.read(rows, count)
              : input.readLengths(rows, count, lengthUnit));
    }
    int kept = computation.select(new Batch(values, count), passing);
    for (int i = 0; i < kept; i++) {
      rows[i] = rows[passing[i]];
    }
    return kept;
  }
}
