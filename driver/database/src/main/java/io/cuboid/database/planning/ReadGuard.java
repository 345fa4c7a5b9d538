package io.cuboid.database.planning;

import io.cuboid.columnar.StoredTable;
import io.cuboid.database.catalog.SchemaNames;
import io.cuboid.database.security.Rights;
import io.cuboid.database.security.Securable;
import io.cuboid.database.security.SecurityContext;
import io.cuboid.database.security.StoredRules;
import io.cuboid.planner.access.TablePrivileges;
import io.cuboid.planner.algebra.Logic;
import io.cuboid.planner.catalog.Guard;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.rollup.Rollup;
import io.cuboid.planner.statement.AccessChange.Privilege;
import io.cuboid.planner.statement.Name;
import io.cuboid.planner.statement.QualifiedName;
import io.cuboid.planner.statement.Quoting;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Where rights are enforced on reads. Grants are those of the text's author, who inside a view or a
 * cube is its creator. Policies are always those of the statement's user, and {@link
 * InheritedRestrictions} holds each reader to their own restrictions.
 */
public record ReadGuard(StatementCatalog catalog, Rights author, SecurityContext security)
    implements Guard {
  @Override
  public void admit(List<String> names) {
    int last = names.size() - 1;
    QualifiedName written =
        new QualifiedName(
            Optional.of(String.join(".", names.subList(0, last)))
                .filter(schema -> last > 0)
                .map(schema -> new Name(schema, 0, 0)),
            new Name(names.get(last), 0, 0));
    Securable object = object(written);
    if (SchemaNames.isSystem(object.schema())) {
      return;
    }
    boolean readable = author.may(Privilege.SELECT, object);
    // The statement that changes a table was admitted as a whole.
    if (!readable && !isDmlTarget(written)) {
      throw author.unknownOrDenied(written, "read");
    }
    Rights asking = security.rights();
    if (!asking.maySelectAll(object)
        || !asking.seesAllColumns(object, catalog.definitions())
        || asking.policies(object).isPresent()) {
      security.conceal();
    }
  }

  private boolean isDmlTarget(QualifiedName name) {
    return name.schema()
        .map(Name::text)
        .filter(SchemaNames.CHANGING::equals)
        .flatMap(catalog::schema)
        .flatMap(source -> source.table(name.name().text()))
        .isPresent();
  }

  /** Whoever has any right on a table may see its columns. */
  void admitDescribing(QualifiedName name) {
    Securable object = object(name);
    if (!SchemaNames.isSystem(object.schema()) && !author.sees(object)) {
      throw author.unknownOrDenied(name, "read");
    }
    security.conceal();
  }

  @Override
  public void requireAdmin(String action) {
    author.requireAdmin(action);
    security.conceal();
  }

  @Override
  public boolean lists(String schema, String name) {
    return security.rights().isAdmin()
        || SchemaNames.isSystem(schema)
        || security.rights().sees(object(QualifiedName.of(schema, name)));
  }

  @Override
  public Plan rows(String schema, String name, Plan.Scan scan) {
    if (schema.isEmpty() || (author.isAdmin() && security.rights().isAdmin())) {
      return scan;
    }
    Securable object = object(QualifiedName.of(schema, name));
    if (!author.isAdmin()) {
      refuseCaseVariants(object.schema(), name, catalog);
    }
    Optional<Expr> policy =
        scan.table() instanceof Rollup ? Optional.empty() : policy(object, scan.table());
    Function<String, TablePrivileges.ColumnAccess> columnAccess = columnAccess(object);
    Plan rows =
        new TablePrivileges(
                column ->
                    isRowId(schema, scan, column)
                        ? TablePrivileges.ColumnAccess.GRANTED
                        : columnAccess.apply(column),
                policy)
            .apply(scan);
    if (new TablePrivileges(columnAccess, policy).hidesWholeCube(scan.table())) {
      throw allClosed(object);
    }
    noteHidden(object, scan.columns(), rows.columns());
    return rows;
  }

  /** A source may tell tables apart by case. Rights do not, so a grant of one would open both. */
  public static void refuseCaseVariants(String schema, String name, StatementCatalog catalog) {
    if (!schema.equals(SchemaNames.MAIN)
        && !SchemaNames.isSystem(schema)
        && catalog.schema(schema).stream()
                .flatMap(source -> source.tableNames().stream())
                .filter(name::equalsIgnoreCase)
                .count()
            > 1) {
      throw SqlState.DENIED.error(
          "Several tables of %s differ from '%s' only by case, and would share their rights; an admin can grant a view of one"
              .formatted(schema, name));
    }
  }

  /** The column of row ids, which a DELETE must read whatever the user's grants are. */
  private static boolean isRowId(String schema, Plan.Scan scan, String column) {
    List<Column> columns = scan.columns();
    return schema.equals(SchemaNames.CHANGING)
        && column.startsWith("$row")
        && columns.get(columns.size() - 1).name().equals(column);
  }

  /** What each row must meet that the user writes to a stored table, if anything. */
  public Optional<Expr> policyOnWrites(StoredTable table) {
    return policy(object(QualifiedName.of(SchemaNames.MAIN, table.name())), table);
  }

  /** The columns of a table that listings show. */
  public List<Integer> fields(String schema, String name, Table table) {
    if (!author.isAdmin()) {
      refuseCaseVariants(Names.key(schema), name, catalog);
    }
    return new TablePrivileges(
            columnAccess(object(QualifiedName.of(schema, name))), Optional.empty())
        .fields(table);
  }

  @Override
  public Query columns(String view, Query query) {
    Securable object = Securable.inMain(view);
    if (author.seesAllColumns(object, catalog.definitions()) && derived(object).isEmpty()) {
      return query;
    }
    Function<String, TablePrivileges.ColumnAccess> columnAccess = columnAccess(object);
    List<Column> all = catalog.insideView(view).planner().prepare(query).columns();
    List<Column> shown =
        all.stream()
            .filter(
                column -> columnAccess.apply(column.name()) != TablePrivileges.ColumnAccess.CLOSED)
            .toList();
    if (shown.isEmpty()) {
      throw allClosed(object);
    }
    noteHidden(object, all, shown);
    return query.showing(names(all), names(shown));
  }

  @Override
  public boolean lendsGrants() {
    Rights asking = security.rights();
    return !asking.isAdmin() && (author.isAdmin() || !author.user().equals(asking.user()));
  }

  @Override
  public boolean conceals() {
    return security.isConcealed();
  }

  @Override
  public CuboidException explain(CuboidException failure) {
    return security.explain(failure);
  }

  /** The author's access to each column. */
  Function<String, TablePrivileges.ColumnAccess> columnAccess(Securable object) {
    return InheritedRestrictions.closing(author.columns(object), derived(object));
  }

  private Set<String> derived(Securable object) {
    return catalog.inheritedRestrictions().of(author, object, catalog);
  }

  private CuboidException allClosed(Securable object) {
    return SqlState.DENIED.error(
        "Each column of %s is restricted for the user '%s', or built on one that is; an admin can grant columns by name"
            .formatted(object, author.user()));
  }

  private Securable object(QualifiedName name) {
    boolean changing = name.schema().filter(schema -> schema.is(SchemaNames.CHANGING)).isPresent();
    Securable object =
        changing ? Securable.inMain(name.name().text()) : Securable.of(name, catalog.definitions());
    security.recordUse(object, author);
    return object;
  }

  private Optional<Expr> policy(Securable object, Table table) {
    return security
        .rights()
        .policies(object)
        .map(
            policies -> {
              security.recordPolicies(object, policies);
              return Logic.or(policies.stream().map(policy -> bind(policy, table)).toList());
            });
  }

  /** A policy reads other tables with an admin's rights, so its errors are not for the user. */
  private Expr bind(StoredRules.Policy policy, Table table) {
    try {
      return catalog.asAdmin().planner().bindPolicy(author.rules().condition(policy), table);
    } catch (CuboidException e) {
      Cancellation.current().check();
      throw e.state()
          .error(
              "The policy '%s' on %s cannot be applied, so no row is shown. An admin sees why by creating it again"
                  .formatted(policy.name(), policy.on()));
    }
  }

  private void noteHidden(Securable object, List<Column> all, List<Column> shown) {
    if (!author.maySelectAll(object)) {
      return;
    }
    List<String> withheld = author.withheld(object, catalog.definitions());
    for (String column : names(all)) {
      if (!names(shown).contains(column)) {
        security.recordHiddenColumn(
            column,
            withheld.contains(author.rules().stored().key(object, column))
                ? "'%s' is restricted; ask for it with CALL request_access(%s, %s, 'your reason')"
                    .formatted(column, Quoting.text(object.toString()), Quoting.text(column))
                : "'%s' is built on a restricted column; an admin can grant it by name, and system.restricted lists those that you may request"
                    .formatted(column));
      }
    }
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
