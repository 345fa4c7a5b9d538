package io.cuboid.database.session;

import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.planning.RollupUsage;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.security.Securable;
import io.cuboid.database.statement.procedure.Procedures;
import io.cuboid.database.system.CubeSystemTables;
import io.cuboid.database.system.SystemTable;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.FileFormat;
import io.cuboid.spi.type.Column;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What a database holds at one moment, for tools that browse it. Lists are in name order. */
public final class Metadata {
  private final StatementCatalog catalog;

  Metadata(StatementCatalog catalog) {
    this.catalog = catalog;
  }

  /**
   * A table or a view.
   *
   * @param type as JDBC names it: TABLE, VIEW or SYSTEM TABLE
   */
  public record Relation(String schema, String name, String type, String remarks) {}

  /** A table's name, with its schema. */
  public record Place(String schema, String name) {}

  /** What {@code CALL} can run. */
  public record Procedure(String name, List<Column> parameters, String remarks) {}

  public List<String> schemas() {
    return catalog.schemaNames();
  }

  /** Fails if the schema is a source that cannot be reached. */
  public List<Relation> tables(String schema) {
    return catalog.relations().list(schema).stream()
        .map(
            relation ->
                new Relation(
                    relation.schema(),
                    relation.name(),
                    relation.type(),
                    relation.schema().equals(SchemaNames.MAIN)
                        ? new CubeSystemTables(catalog).remarks(relation.name())
                        : ""))
        .toList();
  }

  /** Where a query looks for a table that is given as {@code olap} takes it. */
  public Place resolve(String table) {
    QualifiedName name = catalog.definitions().resolve(QualifiedName.parse(table));
    return new Place(name.schema().orElseThrow().text(), name.name().text());
  }

  /** In the table's order. Fails for a malformed file, and for a view that no longer works. */
  public List<Column> columns(String schema, String table) {
    return catalog.relations().columns(schema, table);
  }

  /** One for each column of a cube, and none for any other table. */
  public List<String> columnRemarks(String schema, String table) {
    return schema.equals(SchemaNames.MAIN)
        ? new CubeSystemTables(catalog).columnRemarks(table)
        : List.of();
  }

  /** Absent for a table, and for a view whose text the user may not see. */
  public Optional<String> viewText(String schema, String view) {
    return schema.equals(SchemaNames.MAIN) && catalog.rights().controls(Securable.inMain(view))
        ? catalog.definitions().view(view).map(ObjectDefinition.View::text)
        : Optional.empty();
  }

  /** Warns the statement that reads this of what a listing had to skip. */
  public void leaveOut(String name, CuboidException failure) {
    catalog.diagnostics().leaveOut(name, failure);
  }

  /** Whether the user may do anything, as anyone may until a user exists. */
  public boolean isAdmin() {
    return catalog.rights().isAdmin();
  }

  /** The rollups that a plan reads. */
  public List<String> rollupsIn(Plan plan) {
    return RollupUsage.rollupsIn(plan, catalog.definitions());
  }

  /** What writes files of a type, such as {@code csv}. */
  public Optional<FileFormat> fileFormat(String type) {
    return catalog.sources().fileFormat(type);
  }

  public FunctionRegistry functions() {
    return catalog.planner().functions();
  }

  public List<Procedure> procedures() {
    return Procedures.ALL.stream()
        .map(
            each ->
                new Procedure(
                    each.name(),
                    SystemTable.texts(each.parameters().toArray(String[]::new)),
                    each.remarks()))
        .sorted(Comparator.comparing(Procedure::name))
        .toList();
  }
}
