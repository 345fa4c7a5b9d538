package io.cuboid.adapter.jdbc;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.RowStream;
import io.cuboid.spi.scan.ScanContext;
import io.cuboid.spi.scan.ScanHandle;
import io.cuboid.spi.scan.Splits;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Reads a table's rows in ranges of an indexed integer column, each over a connection of its own.
 * The outer ranges are open, so together they cover every key whatever the bounds were.
 */
record KeyRangeScan(JdbcScan whole, Plan plan, RemoteColumn key, int count) implements ScanHandle {
  private static final int MAX_RANGES = 64;

  /**
   * A scan in ranges if the hint {@code parallel} asks for one and the plan allows it, and
   * otherwise {@code whole}.
   */
  static ScanHandle orWhole(JdbcScan whole, Plan plan) {
    Plan.Scan scan = plan.firstScan();
    int count = Math.min(scan.hints().parallel().orElse(1), MAX_RANGES);
    boolean rowByRow =
        plan.walk()
            .allMatch(
                node ->
                    node instanceof Plan.Scan
                        || node instanceof Plan.Filter
                        || node instanceof Plan.Project);
    return ((JdbcTable) scan.table())
        .rangeKey()
        .filter(key -> count > 1 && rowByRow)
        .<ScanHandle>map(key -> new KeyRangeScan(whole, plan, key, count))
        .orElse(whole);
  }

  @Override
  public List<String> describe() {
    return List.of(whole.sql(), "in " + count + " ranges of " + key.reference());
  }

  @Override
  public Splits open(ScanContext context) {
    List<BigInteger> cuts = whole.source().sessions().lookUp(this::cuts);
    return RowStream.asSplits(cuts.size() + 1, at -> new JdbcRowStream(range(cuts, at), context));
  }

  private List<BigInteger> cuts(Connection connection) throws SQLException {
    String from = ((JdbcTable) plan.firstScan().table()).from();
    String sql = "SELECT MIN(%1$s), MAX(%1$s) FROM %2$s".formatted(key.reference(), from);
    try (Statement statement = JdbcStatements.create(connection);
        ResultSet row = statement.executeQuery(sql)) {
      if (!row.next() || row.getBigDecimal(1) == null) {
        return List.of();
      }
      BigInteger least = row.getBigDecimal(1).toBigInteger();
      BigInteger span = row.getBigDecimal(2).toBigInteger().subtract(least);
      return IntStream.range(1, count)
          .mapToObj(at -> span.multiply(BigInteger.valueOf(at)).divide(BigInteger.valueOf(count)))
          .map(least::add)
          .distinct()
          .toList();
    }
  }

  private JdbcScan range(List<BigInteger> cuts, int at) {
    SelectBuilder query = new PlanWriter(whole.source().dialect()).write(plan);
    String column = key.reference();
    if (at > 0) {
      query.conditions.add(column + " > " + cuts.get(at - 1));
    }
    if (at < cuts.size()) {
      String below = column + " <= " + cuts.get(at);
      query.conditions.add(at == 0 ? "(" + below + " OR " + column + " IS NULL)" : below);
    }
    return JdbcScan.of(whole.source(), plan, query);
  }
}
