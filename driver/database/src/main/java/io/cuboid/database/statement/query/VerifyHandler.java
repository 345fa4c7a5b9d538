package io.cuboid.database.statement.query;

import io.cuboid.database.execution.MaterializedRows;
import io.cuboid.database.execution.QueryHandler;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.planning.PlanCache.PlannedQuery;
import io.cuboid.engine.RunningQuery;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code VERIFY}: runs a query along each path, sorts the answers, and compares them row by row.
 */
public record VerifyHandler(SelectHandler subject, StatementContext context)
    implements QueryHandler {
  private static final double TOLERANCE = 1e-9;

  @Override
  public List<Column> columns() {
    return List.of(
        new Column("path", Type.VARCHAR, false),
        new Column("rows", Type.BIGINT, false),
        new Column("millis", Type.BIGINT, false),
        new Column("matches", Type.BOOLEAN, false));
  }

  @Override
  public List<Type> parameters() {
    return subject.parameters();
  }

  @Override
  public Result.Rows open(List<Expr.Literal> arguments, long maxRows) {
    PlannedQuery planned = subject.plan(arguments, 0);
    Plan local = context.offer(planned.plan().hinted(Hints.NO_PUSHDOWN));
    Plan facts = context.offerQuery(subject.withoutRollups().plan(arguments, 0).plan());
    try (Variant asPlanned = new Variant(context.offerQuery(planned.plan()), context);
        Variant noPushdown = new Variant(local, context);
        Variant noRollup = new Variant(facts, context)) {
      while (asPlanned.batch != null || noPushdown.batch != null || noRollup.batch != null) {
        asPlanned.compare(noPushdown);
        asPlanned.compare(noRollup);
        asPlanned.advance();
        noPushdown.advance();
        noRollup.advance();
      }
      return new MaterializedRows(
          columns(),
          Stream.of(
              asPlanned.summary("as planned"),
              noPushdown.summary("no_pushdown"),
              noRollup.summary("no_rollup")),
          maxRows,
          planned.warnings());
    }
  }

  private static boolean same(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Double x
        && b instanceof Double y
        && Double.isFinite(x)
        && Double.isFinite(y)) {
      return Math.abs(x - y) <= TOLERANCE * Math.max(Math.abs(x), Math.abs(y));
    }
    return Objects.deepEquals(a, b);
  }

  /** One path's answer, a row at a time. The sort is over before the next path starts. */
  private static final class Variant implements AutoCloseable {
    private final StatementContext context;
    private final RunningQuery run;
    private final long nanos;
    private @Nullable Batch batch;
    private int row;
    private long rows;
    private boolean matches = true;

    Variant(Plan plan, StatementContext context) {
      // Floating-point columns sort last, so that their rounding cannot pair the wrong rows.
      List<SortKey> order =
          Expr.columnsOf(plan.types()).stream()
              .sorted(Comparator.comparing(column -> column.type().isFloating()))
              .map(column -> new SortKey(column, false, false))
              .toList();
      this.context = context;
      long start = System.nanoTime();
      run = context.start(new Plan.Sort(plan, order));
      try {
        batch = context.next(run);
      } catch (RuntimeException e) {
        run.close();
        throw e;
      }
      nanos = System.nanoTime() - start;
    }

    void advance() {
      if (batch != null) {
        rows++;
        if (++row == batch.size()) {
          row = 0;
          batch = context.next(run);
        }
      }
    }

    void compare(Variant other) {
      if ((batch != null || other.batch != null) && !hasTheRowOf(other)) {
        matches = false;
        other.matches = false;
      }
    }

    private boolean hasTheRowOf(Variant other) {
      Batch mine = batch;
      Batch theirs = other.batch;
      return mine != null
          && theirs != null
          && IntStream.range(0, mine.columns().size())
              .allMatch(at -> same(mine.column(at).get(row), theirs.column(at).get(other.row)));
    }

    MaterializedRows.Row summary(String name) {
      return MaterializedRows.Row.of(name, rows, TimeUnit.NANOSECONDS.toMillis(nanos), matches);
    }

    @Override
    public void close() {
      run.close();
    }
  }
}
