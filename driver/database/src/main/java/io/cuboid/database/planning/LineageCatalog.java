package io.cuboid.database.planning;

import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.security.Securable;
import io.cuboid.planner.access.ColumnLineage;
import io.cuboid.planner.access.TablePrivileges;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.catalog.Guard;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.source.Source;
import io.cuboid.spi.source.SourceTable;
import io.cuboid.spi.source.TableFunction;
import io.cuboid.spi.type.Column;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The catalog in which a definition is planned for its {@link ColumnLineage}, and never to be run.
 * Each view is a table in it, so that the view's own restrictions and grants count, and no policy
 * applies.
 */
final class LineageCatalog implements Catalog, Guard {
  private final StatementCatalog catalog;
  private final Function<Securable, Function<String, TablePrivileges.ColumnAccess>> reader;
  private final Map<String, BitSet> restrictedByTable = new HashMap<>();

  private record ViewTable(Source source, String qualifiedName, List<Column> columns)
      implements SourceTable {}

  /** Takes the catalog of the definition's creator, and the restrictions of whoever reads it. */
  LineageCatalog(
      StatementCatalog catalog,
      Function<Securable, Function<String, TablePrivileges.ColumnAccess>> reader) {
    this.catalog = catalog;
    this.reader = reader;
  }

  /** The positions of the restricted columns, in a table that planning has met. */
  BitSet restrictedIn(Table table) {
    return restrictedByTable.getOrDefault(table.qualifiedName(), new BitSet());
  }

  @Override
  public List<String> schemaNames() {
    return catalog.schemaNames();
  }

  @Override
  public Optional<Source> schema(String name) {
    return catalog.schema(name);
  }

  @Override
  public List<String> searchPath() {
    return catalog.searchPath();
  }

  @Override
  public List<TableFunction> tableFunctions() {
    return catalog.tableFunctions();
  }

  @Override
  public Optional<Query> tableMacro(String name, List<Expr.Literal> arguments) {
    return catalog.tableMacro(name, arguments);
  }

  @Override
  public Optional<Table> model(String schema, String name) {
    return catalog
        .view(schema, name)
        .<Table>map(
            view ->
                new ViewTable(
                    catalog.definitions().tables(),
                    SchemaNames.MAIN + "." + name,
                    catalog.insideView(name).planner().prepare(view).columns()))
        .or(() -> catalog.model(schema, name));
  }

  @Override
  public Guard guard() {
    return this;
  }

  @Override
  public void admit(List<String> names) {
    catalog.guard().admit(names);
  }

  @Override
  public void requireAdmin(String action) {
    catalog.guard().requireAdmin(action);
  }

  @Override
  public boolean lists(String schema, String name) {
    return catalog.guard().lists(schema, name);
  }

  @Override
  public boolean conceals() {
    return true;
  }

  @Override
  public Plan rows(String schema, String name, Plan.Scan scan) {
    if (schema.isEmpty()) {
      return scan;
    }
    Securable object = Securable.of(QualifiedName.of(schema, name), catalog.definitions());
    Table table = scan.table();
    BitSet restricted = new BitSet();
    restricted.set(0, table.columns().size());
    new TablePrivileges(reader.apply(object), Optional.empty())
        .fields(table)
        .forEach(restricted::clear);
    restrictedByTable.computeIfAbsent(table.qualifiedName(), unused -> new BitSet()).or(restricted);
    return new TablePrivileges(catalog.guard().columnAccess(object), Optional.empty()).apply(scan);
  }
}
