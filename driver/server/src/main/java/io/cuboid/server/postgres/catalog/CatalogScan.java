package io.cuboid.server.postgres.catalog;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.CompiledExpr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import io.cuboid.spi.vector.Vector;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table of the catalog, making only the rows whose key passes some conditions. */
record CatalogScan(
    PgCatalog catalog, CatalogTableSpec layout, Plan.Scan scan, List<Expr> conditions)
    implements ScanHandle {

  /** The same with more conditions, if they test nothing but the key. */
  Optional<CatalogScan> where(Expr condition) {
    BitSet read = condition.references();
    boolean ofKey =
        read.cardinality() == 1
            && scan.columns().get(read.nextSetBit(0)).name().equals(layout.key())
            && condition.isDeterministic();
    List<Expr> all = Stream.concat(conditions.stream(), Stream.of(condition)).toList();
    return ofKey ? Optional.of(new CatalogScan(catalog, layout, scan, all)) : Optional.empty();
  }

  @Override
  public List<String> describe() {
    return List.of();
  }

  @Override
  public Splits open(ScanContext context) {
    Iterator<Map<String, Object>> rows = layout.rows().of(catalog, wanted(context)).iterator();
    return new Splits() {
      @Override
      public int count() {
        return 1;
      }

      @Override
      public Cursor cursor() {
        return new Cursor() {
          @Override
          public void start(int split) {}

          @Override
          public @Nullable Batch next() {
            Batch batch = context.cancellation().during(() -> take(rows, context.batchRows()));
            return batch.size() == 0 ? null : batch;
          }
        };
      }
    };
  }

  private LongPredicate wanted(ScanContext context) {
    List<CompiledExpr> tests =
        conditions.stream()
            .map(test -> context.evaluator().compile(test.renumber(any -> 0)))
            .toList();
    return key -> {
      Batch one = new Batch(List.of(Vector.repeat(Type.INTEGER, key, 1).flatten()), 1);
      return tests.stream().allMatch(test -> test.select(one, new int[1]) == 1);
    };
  }

  private Batch take(Iterator<Map<String, Object>> rows, int most) {
    BatchBuilder batch = new BatchBuilder(scan.types(), 0);
    while (batch.size() < most && rows.hasNext()) {
      Map<String, Object> row = rows.next();
      for (int index = 0; index < scan.fields().size(); index++) {
        batch.column(index).append(layout.value(row, scan.fields().get(index)));
      }
      batch.endRow();
    }
    return batch.build();
  }
}
