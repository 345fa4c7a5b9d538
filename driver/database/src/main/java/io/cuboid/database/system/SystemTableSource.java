package io.cuboid.database.system;

import io.cuboid.database.execution.MaterializedRows;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.scan.Cursor;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.Vector;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema of system tables. It takes conditions on one text column, so that asking about one table
 * does not read every file and reach every source.
 */
public record SystemTableSource(String schema, List<SystemTable> tables) implements Source {
  @Override
  public List<String> tableNames() {
    return tables.stream().map(SystemTable::name).toList();
  }

  @Override
  public Optional<SourceTable> table(String name) {
    return tables.stream()
        .filter(table -> table.name().equalsIgnoreCase(name))
        .findFirst()
        .map(table -> new Listed(this, table));
  }

  @Override
  public PushdownResult offer(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return new PushdownResult.Exact(new SystemScan(scan, List.of()));
    }
    if (plan instanceof Plan.Filter filter
        && filter.input() instanceof Plan.Scan scan
        && filter.condition().conjuncts().stream().allMatch(SystemTableSource::testsOneText)) {
      return new PushdownResult.Superset(new SystemScan(scan, filter.condition().conjuncts()));
    }
    return new PushdownResult.Declined("a listing only skips what a test of one name rules out");
  }

  private static boolean testsOneText(Expr condition) {
    return condition.references().cardinality() == 1
        && condition.isDeterministic()
        && condition
            .walk()
            .noneMatch(
                part ->
                    part instanceof Expr.Cast
                        || (part instanceof Expr.ColumnRef && !part.type().equals(Type.VARCHAR)));
  }

  private record Listed(SystemTableSource source, SystemTable table) implements SourceTable {
    @Override
    public String qualifiedName() {
      return source.schema() + "." + table.name();
    }

    @Override
    public List<Column> columns() {
      return table.columns();
    }
  }

  private record SystemScan(Plan.Scan scan, List<Expr> conditions) implements ScanHandle {
    @Override
    public List<String> describe() {
      return List.of();
    }

    @Override
    public Splits open(ScanContext context) {
      SystemTable table = ((Listed) scan.table()).table();
      SystemTable.NameFilter filter = new Conditions(scan.columns(), conditions, context);
      List<MaterializedRows.Row> rows =
          context.cancellation().during(() -> table.rows().apply(filter).toList());
      Batch all = MaterializedRows.batch(table.columns(), rows);
      List<Vector> fields = scan.fields().stream().map(all::column).toList();
      return new OneSplit(new Batch(fields, all.size()), context.batchRows());
    }
  }

  private record Conditions(List<Column> columns, List<Expr> tests, ScanContext context)
      implements SystemTable.NameFilter {
    @Override
    public boolean test(String column, String value) {
      context.cancellation().check();
      Expr literal = new Expr.Literal(value, Type.VARCHAR);
      return about(column)
          .map(test -> context.evaluator().fold(test.substitute(unused -> literal)))
          .allMatch(Expr.Literal.TRUE::equals);
    }

    @Override
    public boolean names(String column, String value) {
      return about(column)
          .filter(test -> test instanceof Expr.Compare is && is.comparison() == Comparison.EQUAL)
          .flatMap(test -> test.operands().stream())
          .anyMatch(
              side ->
                  side instanceof Expr.Literal literal
                      && literal.value() instanceof String text
                      && text.equalsIgnoreCase(value));
    }

    private Stream<Expr> about(String column) {
      return tests.stream()
          .filter(test -> columns.get(test.references().nextSetBit(0)).name().equals(column));
    }
  }

  private record OneSplit(Batch all, int batchRows) implements Splits {
    @Override
    public int count() {
      return 1;
    }

    @Override
    public Cursor cursor() {
      return new Cursor() {
        private int from;

        @Override
        public void start(int split) {
          from = 0;
        }

        @Override
        public @Nullable Batch next() {
          int start = from;
          from = Math.min(all.size(), start + batchRows);
          return from == start ? null : all.slice(start, from);
        }
      };
    }
  }
}
