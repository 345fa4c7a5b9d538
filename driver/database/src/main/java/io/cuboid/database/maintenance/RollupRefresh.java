package io.cuboid.database.maintenance;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.RollupState;
import io.cuboid.database.catalog.RollupTables;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.ParameterValues;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.planning.StoredRollups;
import io.cuboid.planner.fact.Fact;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.planner.rollup.RollupBinder;
import io.cuboid.planner.rollup.SummaryTable;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.planner.statement.TargetRows;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** {@code REFRESH ROLLUP}, and the first filling of one. */
public record RollupRefresh(Command.RefreshRollup command, StatementContext context)
    implements WriteHandler {
  @Override
  public List<Type> parameters() {
    TargetRows rows = command.rows();
    return rows.condition().isEmpty()
        ? List.of()
        : context
            .catalog()
            .planner()
            .prepare(rows.testOn(definitions().rollup(name()).target()))
            .parameters();
  }

  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    String name = name();
    ParameterValues.check(arguments, parameters().size());
    Rollup rollup = context.catalog().models().rollup(name);
    Optional<Expr> range =
        new RollupBinder(
                command.rows().table().name(),
                definitions().rollup(name),
                context.catalog().planner().binder())
            .range(command.rows(), arguments);
    if (range.isEmpty()) {
      build(rollup, transaction, context);
    } else {
      refill(rollup, range.get(), transaction);
    }
    return new Result.Count(0, List.of());
  }

  /** Fills a rollup from all the rows of its facts. */
  public static void build(Rollup rollup, Transaction transaction, StatementContext context) {
    clear(rollup.name(), transaction);
    Map<String, RollupState.Built> facts = new TreeMap<>();
    for (SummaryTable summary : rollup.summaries()) {
      facts.put(
          summary.fact().name(),
          new SummaryWriter(rollup.name(), summary, transaction, context).build());
    }
    transaction.define(new RollupState(facts, "").definition(rollup.name()));
  }

  /** Whether a fact can change without a write to this database. */
  public static boolean isOutside(Fact fact) {
    return !fact.tables().stream().allMatch(StoredTable.class::isInstance);
  }

  /** Removes all that is stored of a rollup but its definition. */
  public static void clear(String rollup, Transaction transaction) {
    RollupTables.of(rollup).drop(transaction);
    transaction.undefine(RollupState.KIND, rollup);
  }

  /** A fact that lacks the range's dimensions, or has no rows to keep, is read whole. */
  private void refill(Rollup rollup, Expr range, Transaction transaction) {
    Map<String, RollupState.Built> facts =
        new TreeMap<>(RollupState.of(rollup.name(), definitions()).facts());
    for (SummaryTable summary : rollup.summaries()) {
      Fact fact = summary.fact();
      SummaryWriter writer = new SummaryWriter(rollup.name(), summary, transaction, context);
      boolean inPart =
          fact.has(range.references())
              && StoredRollups.table(rollup.name(), summary, definitions().tables()).isPresent();
      facts.compute(
          fact.name(),
          (name, before) ->
              before != null && inPart
                  ? writer.refill(before, fact.rewrite(range))
                  : writer.build());
    }
    transaction.define(new RollupState(facts, "").definition(rollup.name()));
  }

  private String name() {
    return new ObjectReference(ObjectKind.ROLLUP, command.rows().table(), context.catalog())
        .require();
  }

  private CatalogSnapshot definitions() {
    return context.catalog().definitions();
  }
}
