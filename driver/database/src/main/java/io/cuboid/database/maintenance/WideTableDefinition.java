package io.cuboid.database.maintenance;

import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.source.ConfiguredSource;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.wide.WideBinder;
import io.cuboid.spi.change.WideQuery;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.plan.Plan;
import io.cuboid.wide.WideTables;
import io.cuboid.wide.tree.PlanRunner;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code CREATE WIDE TABLE}, and the binding of its definition. */
public final class WideTableDefinition {
  private static final Set<String> NOT_POLLED = Set.of("elasticsearch", "opensearch", "kylin");

  private WideTableDefinition() {}

  /** Returns warnings. */
  public static List<String> create(
      String name, ObjectDefinition.WideTable definition, StatementContext context) {
    Transaction transaction = context.transaction();
    WideTables.create(
        bind(name, definition, context),
        new PlanRunner(context.engine().functions(), context::execute),
        transaction);
    transaction.define(CatalogSnapshot.toStored(name, definition));
    return List.of(
        "The wide table '" + name + "' has no rows until START WIDE TABLE or REFRESH WIDE TABLE");
  }

  /** Binds to the adapters' own tables, bypassing any row cache. */
  static WideQuery bind(
      String name, ObjectDefinition.WideTable definition, StatementContext context) {
    CatalogSnapshot definitions = context.definitions();

    for (QualifiedName written : definition.reads()) {
      QualifiedName table = definitions.resolve(written);
      String schema = context.catalog().requireSchema(table.schema().orElseThrow());
      Optional<ObjectId> own =
          definitions.relation(table.name().text()).filter(node -> schema.equals(SchemaNames.MAIN));
      Name linked = written.name();
      if (own.filter(object -> !object.kind().isStored() || table.name().is(name)).isPresent()
          || SchemaNames.isSystem(schema)) {
        throw linked.error(
            SqlState.INVALID_STATEMENT,
            "A wide table links only other tables, and '" + written + "' is none");
      }
      String type = definitions.source(schema).map(source -> source.type().key()).orElse("");
      if (NOT_POLLED.contains(type)) {
        throw linked.error(
            SqlState.INVALID_STATEMENT,
            "%s is in a source of the type %s; a wide table reads files, stored tables and JDBC sources"
                .formatted(table, type));
      }
    }
    WideQuery query = WideBinder.bind(name, definition, context.planner().binder());
    List<WideQuery.JoinedTable> tables =
        query.tables().stream()
            .map(
                table ->
                    new WideQuery.JoinedTable(
                        table.alias(),
                        (Plan.Scan) ConfiguredSource.forAdapter(table.scan()),
                        table.offset(),
                        table.on()))
            .toList();
    return new WideQuery(
        name,
        tables,
        query.values(),
        query.names(),
        query.partition(),
        query.options(),
        query.problems());
  }
}
