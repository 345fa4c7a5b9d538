package io.cuboid.database.wide;

import io.cuboid.columnar.Store;
import io.cuboid.columnar.StoredDefinition;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.Definitions;
import io.cuboid.database.change.Merging;
import io.cuboid.database.command.Context;
import io.cuboid.database.rollup.Upkeep;
import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.planner.statement.Name;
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

/**
 * Lends the database to wide tables, with an admin's rights.
 *
 * @param contexts for some definitions and a cancellation
 */
public record WideHome(
    Store store, Path folder, BiFunction<Definitions, Cancellation, Context> contexts)
    implements WideTableContext {
  @Override
  public ZoneId zone() {
    return definitions().zone();
  }

  @Override
  public WideQuery query(String name, Cancellation cancellation) {
    definitions().requireSecrets(ObjectKind.WIDE_TABLE, name);
    return perform(
        cancellation,
        context ->
            WideDefinition.bind(name, blueprint(name, context.schemas().definitions()), context));
  }

  @Override
  public Map<String, String> options(String name) {
    return blueprint(name, definitions()).options();
  }

  @Override
  public List<StoredDefinition> setup() {
    Set<String> kinds = Set.of(ObjectKind.SOURCE.noun(), Definitions.SETTING);
    return store.snapshot().definitions().stream()
        .filter(each -> kinds.contains(each.kind()))
        .toList();
  }

  @Override
  public Source source(String name) {
    return perform(
        new Cancellation(),
        context -> ConfiguredSource.adapterOf(context.schemas().source(new Name(name, 0, 0))));
  }

  @Override
  public PlanRunner runner(Cancellation cancellation) {
    FunctionRegistry functions = perform(cancellation, context -> context.engine().functions());
    return new PlanRunner(
        functions,
        (plan, rows) ->
            perform(cancellation, context -> context.forEachBatch(context.offer(plan), rows)));
  }

  @Override
  public void write(Cancellation cancellation, Consumer<Transaction> change) {
    Context context;
    try (Transaction transaction = store.begin(cancellation)) {
      context = contexts.apply(new Definitions(transaction.base()), cancellation);
      change.accept(transaction);
      context.perform(() -> Upkeep.run(transaction, context));
      transaction.commit();
    }
    Merging.afterWrite(context);
  }

  private Definitions definitions() {
    return new Definitions(store.snapshot());
  }

  private static ObjectDefinition.WideTable blueprint(String name, Definitions definitions) {
    return (ObjectDefinition.WideTable)
        definitions
            .blueprint(ObjectKind.WIDE_TABLE, name)
            .orElseThrow(
                () -> SqlState.UNKNOWN_TABLE.error("The wide table '" + name + "' was dropped"));
  }

  /** As a statement, so that no source is closed under it. */
  private <T> T perform(Cancellation cancellation, Function<Context, T> work) {
    Context context = contexts.apply(definitions(), cancellation);
    context.schemas().sources().statementBegan();
    try {
      return context.perform(() -> work.apply(context));
    } finally {
      context.schemas().sources().statementEnded();
    }
  }
}
