package io.cuboid.database.maintenance;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.TableWriter;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.RollupState;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.planner.Planner;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.fact.FactReader;
import io.cuboid.planner.rollup.SummaryLoad;
import io.cuboid.planner.rollup.SummaryReaggregation;
import io.cuboid.planner.rollup.SummaryTable;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Writes the tables of one fact's summary, within a statement's transaction. */
final class SummaryWriter {
  /** A summary table may grow by this many rows before compacting it is worth the cost. */
  private static final int SLACK_ROWS = 1_000;

  private final SummaryTable summary;
  private final RollupTables tables;
  private final Transaction transaction;
  private final StatementContext context;
  private final Planner planner;
  private final SummaryReaggregation regrouping;
  private final List<Integer> sets;
  private final Map<Integer, Long> rowsBySet = new TreeMap<>();

  SummaryWriter(String rollup, SummaryTable summary, StatementContext context) {
    this.summary = summary;
    transaction = context.transaction();
    this.context = context;
    tables = RollupTables.of(rollup).under(summary.fact().name());
    planner = context.planner();
    regrouping = new SummaryReaggregation(summary, planner.functions());
    sets = List.copyOf(summary.sets().keySet());
  }

  /** Makes it afresh from all the fact's rows. */
  RollupState.Built build() {
    tables.drop(transaction);
    restart();
    add(summary.fact(), List.of(), sets);
    return built(planner.options().clock().millis(), rows());
  }

  /**
   * Adds the summary of the fact's new rows. A group may then have several rows, until the table
   * has doubled.
   */
  RollupState.Built append(RollupState.Built before, Fact delta) {
    rowsBySet.putAll(before.rowsBySet());
    add(delta, List.of(), sets);
    if (rows() <= 2 * before.groups() + SLACK_ROWS) {
      return built(before.refreshedAt(), before.groups());
    }
    Table scattered = stored(tables);
    restart();
    write(regrouping.compacted(scattered));
    return built(before.refreshedAt(), rows());
  }

  /**
   * Reads again the fact's rows that pass a condition. A grouping set whose groups lie partly
   * inside the condition is rebuilt from a finer set, or else from all the rows.
   */
  RollupState.Built refill(RollupState.Built before, Expr range) {
    List<Integer> split = regrouping.setsAlignedWith(range);
    if (split.isEmpty()) {
      return build();
    }
    Table old = stored(tables);
    restart();
    write(regrouping.outside(old, split, range));
    add(summary.fact(), List.of(range), split);
    Table refilled = stored(tables);
    List<Integer> rest = new ArrayList<>();
    for (int set : sets) {
      if (!split.contains(set)) {
        regrouping
            .finer(set, split)
            .ifPresentOrElse(
                finer -> write(regrouping.derived(refilled, finer, List.of(set))),
                () -> rest.add(set));
      }
    }
    if (!rest.isEmpty()) {
      add(summary.fact(), List.of(), rest);
    }
    return built(before.refreshedAt(), before.groups());
  }

  private void restart() {
    transaction.createTable(tables.prefix(), summary.columns(), List.of());
    rowsBySet.clear();
  }

  private void add(Fact fact, List<Expr> conditions, List<Integer> into) {
    SummaryLoad filling =
        SummaryLoad.of(summary, fact, conditions, new FactReader(planner.queries()));
    RollupTables copy = tables.under("rows");
    if (RollupRefresh.isOutside(fact) && !filling.dictionaries().isEmpty()) {
      // The rows are read more than once, and a source may change in between.
      transaction.createTable(copy.prefix(), numbered(filling.rows().types()), List.of());
      run(filling.rows(), transaction.append(copy.prefix())::write);
      filling = filling.over(stored(copy));
    }
    Map<Integer, Table> dictionaries = new HashMap<>();
    for (int partial : filling.dictionaries().keySet()) {
      dictionaries.put(partial, extendedDictionary(filling, partial));
    }
    write(filling.summarize(into, dictionaries));
    transaction.dropTable(copy.prefix());
  }

  private Table extendedDictionary(SummaryLoad filling, int partial) {
    RollupTables name = tables.under("values" + partial);
    StoredTable known =
        transaction
            .preview()
            .storedTable(name.prefix())
            .orElseGet(
                () ->
                    transaction.createTable(
                        name.prefix(),
                        Objects.requireNonNull(filling.dictionaries().get(partial)),
                        List.of()));
    run(filling.newEntries(partial, known, known.rows()), transaction.append(name.prefix())::write);
    return stored(name);
  }

  private void write(Plan rows) {
    TableWriter writer = transaction.append(tables.prefix());
    run(
        rows,
        batch -> {
          writer.write(batch);
          long[] numbers = ((LongVector) batch.column(0).flatten()).values();
          Arrays.stream(numbers, 0, batch.size())
              .forEach(set -> rowsBySet.merge((int) set, 1L, Long::sum));
        });
  }

  private void run(Plan plan, Consumer<Batch> action) {
    context.checkStorable(plan);
    context.execute(planner.optimize(plan), action);
  }

  private StoredTable stored(RollupTables name) {
    return transaction.preview().storedTable(name.prefix()).orElseThrow();
  }

  private long rows() {
    return rowsBySet.values().stream().mapToLong(Long::longValue).sum();
  }

  private RollupState.Built built(long refreshedAt, long groups) {
    return new RollupState.Built(
        refreshedAt, RollupRefresh.isOutside(summary.fact()), rowsBySet, groups);
  }

  private static List<Column> numbered(List<Type> types) {
    return IntStream.range(0, types.size())
        .mapToObj(at -> new Column("column" + at, types.get(at)))
        .toList();
  }
}
