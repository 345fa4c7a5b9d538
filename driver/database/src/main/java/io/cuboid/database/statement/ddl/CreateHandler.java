package io.cuboid.database.statement.ddl;

import io.cuboid.columnar.StoredTable;
import io.cuboid.columnar.Transaction;
import io.cuboid.database.catalog.CatalogSnapshot;
import io.cuboid.database.catalog.DependencyGraph;
import io.cuboid.database.execution.ObjectReference;
import io.cuboid.database.execution.ParameterValues;
import io.cuboid.database.execution.Result;
import io.cuboid.database.execution.StatementContext;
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
  private final StatementContext context;
  private final StatementCatalog catalog;
  private final ObjectReference target;

  public CreateHandler(Command.Create command, StatementContext context) {
    this.command = command;
    this.context = context;
    catalog = context.catalog();
    target = new ObjectReference(command.definition().kind(), command.name(), catalog);
  }

  @Override
  public List<Type> parameters() {
    return command.definition() instanceof ObjectDefinition.TableAs table
        ? catalog.planner().prepare(table.query()).parameters()
        : List.of();
  }

  @Override
  public Result.Count apply(Transaction transaction, List<Expr.Literal> arguments) {
    if (!shouldCreate()) {
      return new Result.Count(0, List.of());
    }
    Result.Count count = create(transaction, arguments);
    return target
        .find()
        .filter(replaced -> target.kind().isRelation())
        .map(
            replaced ->
                count.warning(
                    DependencyValidator.warnings(
                        new DependencyValidator(
                                catalog, new DependencyGraph.ObjectId(target.kind(), replaced))
                            .in(transaction))))
        .orElse(count);
  }

  private Result.Count create(Transaction transaction, List<Expr.Literal> arguments) {
    if (command.definition() instanceof ObjectDefinition.TableAs table) {
      return load(transaction, table, arguments);
    }
    ObjectDefinition.Storable blueprint = (ObjectDefinition.Storable) command.definition();
    if (blueprint instanceof ObjectDefinition.Table table) {
      transaction.createTable(target.name(), distinct(table.columns()), table.orderBy());
      return new Result.Count(0, List.of());
    }
    if (blueprint instanceof ObjectDefinition.WideTable wide) {
      return new Result.Count(
          0, WideTableDefinition.create(target.name(), wide, transaction, context));
    }
    if (blueprint instanceof ObjectDefinition.Report report) {
      new ReportValidator(target, report).run();
      transaction.define(CatalogSnapshot.of(target.name(), report));
      return new Result.Count(0, List.of());
    }
    if (blueprint instanceof ObjectDefinition.Cube cube) {
      return new Result.Count(0, new ModelCreator(target, transaction, context).cube(cube));
    }
    if (blueprint instanceof ObjectDefinition.Rollup rollup) {
      return new Result.Count(0, new ModelCreator(target, transaction, context).rollup(rollup));
    }
    List<String> warnings =
        blueprint instanceof ObjectDefinition.View view
            ? check(view)
            : check((ObjectDefinition.Source) blueprint);
    transaction.define(CatalogSnapshot.of(target.name(), blueprint));
    return new Result.Count(0, warnings);
  }

  /** Whether the object is to be made, given what has its name now. */
  private boolean shouldCreate() {
    if (target.name().isBlank()) {
      throw target.error(SqlState.SYNTAX_ERROR, "A name cannot be empty");
    }
    Optional<ObjectKind> holder = target.holder();
    if (holder.isEmpty()) {
      return true;
    }
    boolean sameKind = holder.get() == target.kind();
    if (sameKind && command.ifPresent() != IfPresent.FAIL) {
      return command.ifPresent() == IfPresent.REPLACE;
    }
    throw target.error(
        SqlState.ALREADY_EXISTS,
        "The %s '%s' already exists; %s"
            .formatted(
                holder.get().noun(),
                target.name(),
                sameKind ? "write OR REPLACE or IF NOT EXISTS" : "drop it first"));
  }

  private Result.Count load(
      Transaction transaction, ObjectDefinition.TableAs table, List<Expr.Literal> arguments) {
    PreparedQuery query = catalog.planner().prepare(table.query());
    Plan plan = ParameterValues.bind(query, arguments);
    List<Column> columns = distinct(plan.columns().stream().map(CreateHandler::storable).toList());
    StoredTable created = transaction.createTable(target.name(), columns, table.orderBy());
    List<Integer> fields = IntStream.range(0, columns.size()).boxed().toList();
    long rows = TableLoader.load(plan, fields, created, transaction.append(target.name()), context);
    return new Result.Count(rows, query.warnings());
  }

  /** Later rows may hold NULL where these do not. A column of bare NULLs is INTEGER. */
  private static Column storable(Column column) {
    return new Column(
        column.name(), column.type().equals(Type.NULL) ? Type.INTEGER : column.type());
  }

  private List<String> check(ObjectDefinition.View view) {
    // With the view already in place, a query that leads back to it shows up as a cycle.
    CatalogSnapshot after = catalog.definitions().with(CatalogSnapshot.of(target.name(), view));
    PreparedQuery query = catalog.over(after).planner().prepare(view.query());
    if (!query.parameters().isEmpty()) {
      throw target.error(SqlState.INVALID_STATEMENT, "A view cannot have parameters");
    }
    distinct(query.columns());
    return query.warnings();
  }

  private List<String> check(ObjectDefinition.Source source) {
    if (StatementCatalog.BUILT_IN.contains(Names.key(target.name()))) {
      throw target.error(
          SqlState.ALREADY_EXISTS, "'" + target.name() + "' is the name of a built-in schema");
    }
    catalog
        .sources()
        .check(target.name(), source, catalog.definitions(), catalog.security().rights());
    catalog.sources().forget(target.name());
    return List.of();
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
