package io.cuboid.database.maintenance;

import io.cuboid.columnar.Store;
import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.change.WideQuery;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.source.Source;
import io.cuboid.wide.tree.PlanRunner;
import io.cuboid.wide.work.WideTableContext;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The database as the threads of wide tables use it, with an admin's rights.
 *
 * @param newest gives the catalog of the latest commit
 */
public record WideTableHost(
    Store store,
    Path folder,
    Supplier<CatalogSnapshot> newest,
    BiFunction<CatalogSnapshot, Cancellation, StatementContext> contexts)
    implements WideTableContext {
  @Override
  public ZoneId zone() {
    return newest.get().zone();
  }

  @Override
  public WideQuery query(String name, Cancellation cancellation) {
    newest.get().requireSecrets(ObjectKind.WIDE_TABLE, name);
    return perform(
        cancellation,
        context ->
            WideTableDefinition.bind(name, definition(name, context.definitions()), context));
  }

  @Override
  public Map<String, String> options(String name) {
    return definition(name, newest.get()).options();
  }

  @Override
  public List<StoredDefinition> setup() {
    Set<String> kinds = Set.of(ObjectKind.SOURCE.noun(), CatalogSnapshot.SETTING);
    return store.snapshot().definitions().stream()
        .filter(each -> kinds.contains(each.kind()))
        .toList();
  }

  @Override
  public Source source(String name) {
    return perform(
        new Cancellation(), context -> ConfiguredSource.adapterOf(context.catalog().source(name)));
  }

  @Override
  public PlanRunner runner(Cancellation cancellation) {
    FunctionRegistry functions = perform(cancellation, context -> context.engine().functions());
    return new PlanRunner(
        functions, (plan, rows) -> perform(cancellation, context -> context.execute(plan, rows)));
  }

  @Override
  public void write(Cancellation cancellation, Consumer<Transaction> change) {
    StatementContext context;
    try (Transaction transaction = store.begin(cancellation)) {
      context =
          contexts.apply(newest.get().advance(transaction.base()), cancellation).in(transaction);
      change.accept(transaction);
      context.perform(() -> RollupMaintenance.run(context));
      transaction.commit();
    }
    Compaction.afterWrite(context);
  }

  private static ObjectDefinition.WideTable definition(String name, CatalogSnapshot definitions) {
    return (ObjectDefinition.WideTable)
        definitions
            .definition(ObjectKind.WIDE_TABLE, name)
            .orElseThrow(
                () -> SqlState.UNKNOWN_TABLE.error("The wide table '" + name + "' was dropped"));
  }

  /** As a statement, so that no source is closed under it. */
  private <T> T perform(Cancellation cancellation, Function<StatementContext, T> work) {
    StatementContext context = contexts.apply(newest.get(), cancellation);
    context.catalog().sources().statementBegan();
    try {
      return context.perform(() -> work.apply(context));
    } finally {
      context.catalog().sources().statementEnded();
    }
  }
}
