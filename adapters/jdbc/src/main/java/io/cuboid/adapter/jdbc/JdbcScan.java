package io.cuboid.adapter.jdbc;

import static java.util.stream.Collectors.joining;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.RowStream;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import java.util.ArrayList;
import java.util.List;

/**
 * A plan as one SELECT, ready to send.
 *
 * @param scans the tables that it reads, as they were when the SQL was written
 * @param maxRows the limit that is set on the statement, where the SQL cannot say it; or 0
 */
record JdbcScan(
    JdbcSource source,
    List<Plan.Scan> scans,
    String sql,
    List<ResultColumnReader> outputs,
    int maxRows)
    implements ScanHandle {
  /** The longest SQL that is sent, which is within the smallest limits that servers ship with. */
  private static final int MAX_CHARACTERS = 1_000_000;

  static JdbcScan of(JdbcSource source, Plan plan) {
    if (!source.dialect().has(DialectFeature.LIMITS)
        && plan instanceof Plan.Limit limit
        && limit.offset() == 0
        && limit.count() > 0
        && limit.count() <= Integer.MAX_VALUE) {
      JdbcScan all = of(source, limit.input());
      return new JdbcScan(source, all.scans, all.sql, all.outputs, (int) limit.count());
    }
    return of(source, plan, new PlanWriter(source.dialect()).write(plan));
  }

  static JdbcScan of(JdbcSource source, Plan plan, SelectBuilder query) {
    Dialect dialect = source.dialect();
    List<String> items = new ArrayList<>();
    List<ResultColumnReader> outputs = new ArrayList<>();
    for (RemoteColumn column : query.columns) {
      items.add(dialect.forTransfer(column.value(), column.column().type()));
      outputs.add(new ResultColumnReader(dialect, column.column(), items.size(), column.zone()));
    }
    String sql = query.sql(items, dialect, true);
    if (sql.length() > MAX_CHARACTERS) {
      throw new UnsupportedPushdown("the SQL is too long to send");
    }
    List<Plan.Scan> scans =
        plan.walk().filter(Plan.Scan.class::isInstance).map(Plan.Scan.class::cast).toList();
    return new JdbcScan(source, scans, sql, outputs, 0);
  }

  @Override
  public List<String> describe() {
    return maxRows == 0 ? List.of(sql) : List.of(sql, "with setMaxRows(" + maxRows + ")");
  }

  @Override
  public Splits open(ScanContext context) {
    return RowStream.asSplits(() -> new JdbcRowStream(this, context));
  }

  String tableNames() {
    return scans.stream()
        .map(scan -> scan.table().qualifiedName())
        .distinct()
        .collect(joining(", "));
  }
}
