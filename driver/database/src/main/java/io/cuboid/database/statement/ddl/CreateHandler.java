package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.ObjectId;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.ParsedStatement;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
import io.cuboid.database.execution.StatementQuery;
import io.cuboid.database.execution.WriteHandler;
import io.cuboid.database.maintenance.WideTableDefinition;
import io.cuboid.database.planning.StatementCatalog;
import io.cuboid.database.statement.dml.TableLoader;
import io.cuboid.planner.PreparedQuery;
import io.cuboid.planner.statement.Command;
import io.cuboid.planner.statement.Command.IfPresent;
import io.cuboid.planner.statement.ObjectDefinition;
import io.cuboid.planner.statement.ObjectKind;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** {@code CREATE}, of every kind of object. */
public final class CreateHandler implements WriteHandler {
  private final Command.Create command;
  private final ParsedStatement statement;
  private final StatementContext context;
  private final StatementCatalog catalog;
  private final ObjectReference target;

  public CreateHandler(
      Command.Create command, ParsedStatement statement, StatementContext context) {
    this.statement = statement;
    this.command = command;
    this.context = context;
    catalog = context.catalog();
    target = new ObjectReference(command.definition().kind(), command.name(), catalog);
  }

  @Override
  public List<Type> parameters() {
    return command.definition() instanceof ObjectDefinition.TableAs table
        ? statement.query(context.planner(), table.query()).describe().parameters()
        : List.of();
  }

  @Override
  public Result.Count apply(List<Expr.Literal> arguments) {
    if (!shouldCreate()) {
      return Result.Count.NONE;
    }
    Result.Count count =
        command.definition() instanceof ObjectDefinition.TableAs table
            ? load(table, arguments)
            : new Result.Count(0, create((ObjectDefinition.Storable) command.definition()));
    Optional<String> replaced = target.find();
    if (replaced.isEmpty() || !target.kind().isRelation()) {
      return count;
    }
    DependencyValidator validator =
        new DependencyValidator(catalog, new ObjectId(target.kind(), replaced.get()));
    return count.warning(DependencyValidator.warnings(validator.brokenIn(context.transaction())));
  }

  /** Returns warnings. */
  private List<String> create(ObjectDefinition.Storable definition) {
    if (definition instanceof ObjectDefinition.Table table) {
      context.transaction().createTable(target.name(), distinct(table.columns()), table.orderBy());
      return List.of();
    } else if (definition instanceof ObjectDefinition.WideTable wide) {
      return WideTableDefinition.create(target.name(), wide, context);
    } else if (definition instanceof ObjectDefinition.Cube cube) {
      return new ModelCreator(target, context).cube(cube);
    } else if (definition instanceof ObjectDefinition.Rollup rollup) {
      return new ModelCreator(target, context).rollup(rollup);
    }
    List<String> warnings = List.of();
    if (definition instanceof ObjectDefinition.View view) {
      warnings = check(view);
    } else if (definition instanceof ObjectDefinition.Report report) {
      new ReportValidator(target, report).run();
    } else {
      check((ObjectDefinition.Source) definition);
    }
    context.transaction().define(CatalogSnapshot.toStored(target.name(), definition));
    return warnings;
  }

  /** Whether the object is to be made, given any object that has its name now. */
  private boolean shouldCreate() {
    if (target.name().isBlank()) {
      throw target.error(SqlState.SYNTAX_ERROR, "A name cannot be empty");
    }
    Optional<ObjectKind> existingKind = target.existingKind();
    if (existingKind.isEmpty()) {
      return true;
    }
    boolean sameKind = existingKind.get() == target.kind();
    if (sameKind && command.ifPresent() != IfPresent.FAIL) {
      return command.ifPresent() == IfPresent.REPLACE;
    }
    throw target.error(
        SqlState.ALREADY_EXISTS,
        "The %s '%s' already exists; %s"
            .formatted(
                existingKind.get().noun(),
                target.name(),
                sameKind ? "write OR REPLACE or IF NOT EXISTS" : "drop it first"));
  }

  private Result.Count load(ObjectDefinition.TableAs table, List<Expr.Literal> arguments) {
    StatementQuery query = statement.query(context.planner(), table.query());
    Plan plan = query.plan(arguments);
    List<Column> columns = distinct(plan.columns().stream().map(CreateHandler::storable).toList());
    StoredTable created =
        context.transaction().createTable(target.name(), columns, table.orderBy());
    List<Integer> fields = IntStream.range(0, columns.size()).boxed().toList();
    long rows = TableLoader.load(plan, fields, created, context);
    return new Result.Count(rows, query.warnings());
  }

  /** Later rows may hold NULL where these do not. A column of bare NULLs is INTEGER. */
  private static Column storable(Column column) {
    return new Column(
        column.name(), column.type().equals(Type.NULL) ? Type.INTEGER : column.type());
  }

  private List<String> check(ObjectDefinition.View view) {
    // With the view already in place, a query that leads back to it shows up as a cycle.
    CatalogSnapshot after =
        catalog.definitions().with(CatalogSnapshot.toStored(target.name(), view));
    PreparedQuery query = catalog.over(after).planner().prepare(view.query());
    if (!query.parameters().isEmpty()) {
      throw target.error(SqlState.INVALID_STATEMENT, "A view cannot have parameters");
    }
    distinct(query.columns());
    return query.warnings();
  }

  private void check(ObjectDefinition.Source source) {
    if (SchemaNames.BUILT_IN.contains(Names.key(target.name()))) {
      throw target.error(
          SqlState.ALREADY_EXISTS, "'" + target.name() + "' is the name of a built-in schema");
    }
    catalog
        .sources()
        .check(target.name(), source, catalog.definitions(), catalog.rights().isConfined());
    catalog.sources().forget(target.name());
  }

  private List<Column> distinct(List<Column> columns) {
    Set<String> seen = new HashSet<>();
    for (Column column : columns) {
      if (!seen.add(Names.key(column.name()))) {
        throw target.error(
            SqlState.AMBIGUOUS_NAME,
            "'%s' would have two columns named '%s'; rename one"
                .formatted(target.name(), column.name()));
      }
    }
    return columns;
  }
}
