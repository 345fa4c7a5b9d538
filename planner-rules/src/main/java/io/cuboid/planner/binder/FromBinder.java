package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.OptimizationFence;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause: its tables, views, subqueries and table functions, and their joins. */
record FromBinder(BindState state) {
  private static final Plan ONE_ROW =
      new Plan.Rows(
          List.of(new Column("one", Type.INTEGER)), List.of(List.of(Literals.integer(1))));

  /**
   * A bound part of FROM.
   *
   * @param fields what names can reach; they count columns from the start of the whole clause
   * @param columnNames one for each column of the plan
   */
  record From(Plan plan, List<Field> fields, List<String> columnNames) {
    int width() {
      return columnNames.size();
    }
  }

  From bind(@Nullable SqlNode clause, BindContext context) {
    return clause == null ? new From(ONE_ROW, List.of(), List.of("one")) : item(clause, context, 0);
  }

  /** The item's first column is at {@code offset} in the whole clause. */
  private From item(SqlNode item, BindContext context, int offset) {
    SqlParserPos position = context.position(item);
    if (Syntax.name(item).equals(Syntax.HINTED)) {
      SqlCall hinted = (SqlCall) item;
      return item(hinted.operand(0), context.hinted(hinted.operand(1), state.warnings()), offset);
    }
    if (item instanceof SqlJoin join) {
      return state
          .size()
          .nestedQuery(
              position,
              () -> {
                From left = item(join.getLeft(), context, offset);
                From right = item(join.getRight(), context, offset + left.width());
                return new JoinBinder(state, context, join).bind(left, right, offset);
              });
    }
    if (item.getKind() != SqlKind.AS) {
      Named table = table(item, context);
      return fields(table.rows, table.name, offset);
    }
    List<SqlNode> operands = ((SqlCall) item).getOperandList();
    List<String> alias =
        operands.stream().skip(1).map(name -> ((SqlIdentifier) name).getSimple()).toList();
    Named table = table(operands.get(0), context);
    List<String> given = alias.subList(1, alias.size());
    List<String> columns =
        Stream.concat(given.stream(), table.name.columns().stream().skip(given.size())).toList();
    return fields(table.rows, new TableAlias("", alias.get(0), columns, position), offset);
  }

  /** Rows, and what they are called unless the query gives them an alias. */
  private record Named(Relation rows, TableAlias name) {}

  private From fields(Relation rows, TableAlias alias, int offset) {
    state.size().addTables(1, alias.position());
    List<String> names = alias.rename(Relation.distinct(rows.names()));
    List<Field> fields = new ArrayList<>();
    for (Type type : rows.plan().types()) {
      int index = offset + fields.size();
      fields.add(
          new Field(
              names.get(fields.size()),
              alias,
              true,
              position -> state.column(index, type, position)));
    }
    return new From(rows.plan(), fields, names);
  }

  private Named table(SqlNode table, BindContext context) {
    SqlParserPos position = context.position(table);
    if (table instanceof SqlIdentifier identifier) {
      return context
          .withQueries()
          .filter(
              each -> identifier.isSimple() && each.name().equalsIgnoreCase(identifier.getSimple()))
          .findFirst()
          .map(each -> withQuery(each, context, position))
          .orElseGet(() -> lookUp(identifier.names, null, context, position));
    }
    if (table.getKind() == SqlKind.COLLECTION_TABLE) {
      SqlCall call = ((SqlCall) table).operand(0);
      List<TableResolver.Argument> arguments =
          call.getOperandList().stream().map(argument -> argument(argument, context)).toList();
      return lookUp(List.of(Syntax.name(call)), arguments, context, position);
    }
    // Bracketed joins with an alias are bound as a query of all their columns.
    QueryBinder queries = new QueryBinder(state);
    return new Named(
        table.getKind() == SqlKind.VALUES
            ? queries.values((SqlCall) table, context)
            : queries.bind(table, context),
        new TableAlias("", "", List.of(), position));
  }

  private Named withQuery(BindContext.WithQuery query, BindContext use, SqlParserPos position) {
    if (query.recursing) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED, position, "A recursive WITH query is not supported");
    }
    SqlNodeList columns = query.item.columnList;
    return new Named(
        shared(query, query.name(), query.item.query, query.inside(use), position),
        new TableAlias(
            "",
            query.name(),
            columns == null ? List.of() : SqlIdentifier.simpleNames(columns),
            position));
  }

  private Relation shared(
      Object definition, String name, SqlNode query, BindContext inside, SqlParserPos position) {
    return state
        .subplans()
        .mention(
            definition, name, inside, position, () -> new QueryBinder(state).bind(query, inside));
  }

  private Named lookUp(
      List<String> names,
      @Nullable List<TableResolver.Argument> arguments,
      BindContext context,
      SqlParserPos position) {
    BindContext.ViewUse within = context.view();
    TableResolver.Lookup lookup =
        new TableResolver.Lookup(within == null ? null : within.lookup(), names, arguments);
    Supplier<Stream<String>> nearby = () -> context.withQueries().map(BindContext.WithQuery::name);
    TableResolver.Resolved found =
        Positions.at(position, () -> state.tables().resolve(lookup, nearby));
    state.assumptions().add(lookup, found, position);
    if (found instanceof TableResolver.View view) {
      return view(view, lookup, context, position);
    }
    List<Column> columns = state.assumptions().rows((TableResolver.Rows) found).columns();
    Plan scan = new Deferred.TableScan(lookup, context.hints(), columns);
    return new Named(
        new Relation(scan, Plans.names(scan)),
        new TableAlias(found.schema(), lookup.name(), List.of(), position));
  }

  private Named view(
      TableResolver.View view,
      TableResolver.Lookup lookup,
      BindContext use,
      SqlParserPos position) {
    if (lookup.arguments() != null) {
      state.calls().markVarying();
    }
    Query query = view.query();
    String name = lookup.name();
    BindContext inside = use.inView(Names.key(view.schema() + "." + name), lookup, position);
    Relation rows = shared(query.syntax(), name, query.syntax(), inside, position);
    Plan plan = view.isFenced() ? OptimizationFence.around(rows.plan()) : rows.plan();
    List<String> names =
        new TableAlias("", name, query.columnNames(), position)
            .rename(Relation.distinct(rows.names()));
    List<Integer> shown = query.shownColumns();
    if (shown != null) {
      List<Expr> columns = Plans.columns(plan);
      names = shown.stream().map(names::get).toList();
      plan = new Plan.Project(plan, shown.stream().map(columns::get).toList(), names);
    }
    return new Named(
        new Relation(plan, names), new TableAlias(view.schema(), name, List.of(), position));
  }

  /** A table function's argument decides what the query reads, so binding needs its value. */
  private TableResolver.Argument argument(SqlNode argument, BindContext context) {
    boolean named = argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT;
    SqlNode written = named ? ((SqlCall) argument).operand(0) : argument;
    SqlParserPos position = context.position(written);
    BoundExpr value = new ExpressionBinder(state, context, Scope.of(List.of())).value(written);
    if (!value.isConstant()) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED, position, "A table function takes only constants and parameters");
    }
    state.requireArguments(value);
    Expr.Literal literal =
        Positions.at(position, () -> state.calls().folding().evaluator().fold(value.resolved()));
    state.assumptions().add(value.expression(), literal);
    return new TableResolver.Argument(
        named ? ((SqlCall) argument).<SqlIdentifier>operand(1).getSimple() : "", literal);
  }
}
