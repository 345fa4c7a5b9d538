package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Fallibility;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.PushdownResult;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands for a shared query while the plans that read it are optimized, as if it were a table. */
final class SharedTable implements Table {
  private final String name;
  private final Plan query;
  private final List<Column> columns;
  private final List<SharedTable> nested;
  private final int depth;
  private final boolean canFail;
  private final Rule rules;
  private final Statistics statistics;
  private @Nullable Plan optimized;
  private @Nullable Boolean remote;

  /** Takes the query with each of the shared queries in it replaced by a scan of such a table. */
  SharedTable(String name, Plan query, Rule rules, Statistics statistics) {
    this.name = name;
    this.query = query;
    this.rules = rules;
    this.statistics = statistics;
    columns = query.columns();
    nested = scannedBy(query);
    depth = 1 + nested.stream().mapToInt(SharedTable::depth).max().orElse(0);
    canFail = canFail(query);
  }

  /** The shared tables of a plan, once for each scan. */
  static List<SharedTable> scannedBy(Plan plan) {
    return scans(plan)
        .map(Plan.Scan::table)
        .filter(SharedTable.class::isInstance)
        .map(SharedTable.class::cast)
        .toList();
  }

  /** Whether a plan, or a shared query under it, has an expression that can fail. */
  static boolean canFail(Plan plan) {
    return !plan.walk()
            .flatMap(node -> Plans.expressions(node).stream())
            .allMatch(Fallibility::cannotFail)
        || scannedBy(plan).stream().anyMatch(table -> table.canFail);
  }

  private static Stream<Plan.Scan> scans(Plan plan) {
    return plan.walk().filter(Plan.Scan.class::isInstance).map(Plan.Scan.class::cast);
  }

  Plan query() {
    return query;
  }

  /** Greater than that of any shared table that its query reads. */
  int depth() {
    return depth;
  }

  /** Whether it reads a source that takes on more work than scans and filters, such as a server. */
  boolean isRemote() {
    if (remote == null) {
      remote =
          nested.stream().anyMatch(SharedTable::isRemote)
              || scans(query).anyMatch(SharedTable::takesALimit);
    }
    return remote;
  }

  private static boolean takesALimit(Plan.Scan scan) {
    return scan.table() instanceof SourceTable table
        && !scan.hints().noPushdown()
        && table.source().offer(new Plan.Limit(scan, 0, 1)) instanceof PushdownResult.Exact;
  }

  @Override
  public String qualifiedName() {
    return name;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public OptionalLong estimatedRows() {
    return OptionalLong.of((long) statistics.rows(optimized()));
  }

  @Override
  public OptionalLong estimatedDistinctValues(int field) {
    ColumnValues values = values(field);
    return values.known()
        ? OptionalLong.of((long) Math.min(values.count(), statistics.rows(optimized())))
        : OptionalLong.empty();
  }

  @Override
  public Optional<Bounds> estimatedBounds(int field) {
    return Optional.ofNullable(values(field).bounds());
  }

  private ColumnValues values(int field) {
    return statistics.values(optimized(), new Expr.ColumnRef(field, columns.get(field).type()));
  }

  private Plan optimized() {
    if (optimized == null) {
      optimized = rules.apply(query);
    }
    return optimized;
  }
}
