package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.Comparisons;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.parser.Intervals;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.PostgresForm;
import io.cuboid.planner.parser.PostgresSyntax;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.planner.subquery.Subquery;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Resolves the names in the expressions of one clause, and binds their calls. */
final class ExpressionBinder {
  /** Called without brackets, unless a column has the name. */
  private static final Set<String> BARE_FUNCTIONS =
      Set.of("current_user", "session_user", "current_schema", "current_catalog");

  private final BindState state;
  private final BindContext context;
  private final Scope scope;
  private final boolean inAggregate;

  ExpressionBinder(BindState state, BindContext context, Scope scope) {
    this(state, context, scope, false);
  }

  private ExpressionBinder(BindState state, BindContext context, Scope scope, boolean inAggregate) {
    this.state = state;
    this.context = context;
    this.scope = scope;
    this.inAggregate = inAggregate;
  }

  ExpressionBinder insideAggregate() {
    return new ExpressionBinder(state, context, scope, true);
  }

  BindContext context() {
    return context;
  }

  Scope scope() {
    return scope;
  }

  SqlParserPos position(SqlNode node) {
    return context.position(node);
  }

  BoundExpr condition(SqlNode node) {
    BoundExpr value = value(node);
    return value.type().equals(Type.BOOLEAN)
        ? value
        : state.call(CallResolver.CONDITION, List.of(value), position(node));
  }

  BoundExpr value(SqlNode node) {
    SqlParserPos position = position(node);
    state.size().addTerms(1, position);
    if (node instanceof SqlLiteral literal) {
      return BoundExpr.of(Positions.at(position, () -> Literals.of(literal)));
    }
    if (node instanceof SqlDynamicParam parameter) {
      Expr argument = state.calls().argument(parameter.getIndex());
      Expr deferred = new Deferred.Parameter(parameter.getIndex(), argument.type());
      return new BoundExpr(deferred, argument, Set.of(), 0, 1);
    }
    if (node instanceof SqlIdentifier identifier) {
      return column(identifier, position);
    }
    SqlCall call = (SqlCall) node;
    return call.getOperator() instanceof Syntax.Value value
        ? BoundExpr.of(value.literal())
        : state.size().nestedCall(position, () -> call(call, position));
  }

  private BoundExpr call(SqlCall call, SqlParserPos position) {
    if (call.isA(SqlKind.QUERY)) {
      return subquery(Subquery.Kind.SCALAR, Comparison.EQUAL, List.of(), call, position);
    }
    if (AggregateBinder.is(call, state.calls().functions())) {
      return new AggregateBinder(state, this).value(call, position);
    }
    Optional<SqlNode> element = PostgresSyntax.perElement(call);
    if (element.isPresent()) {
      require(PostgresForm.UNNESTED_ROWS, position);
      return value(element.get());
    }
    String name = Syntax.name(call);
    return switch (name) {
      case Syntax.EXISTS ->
          subquery(Subquery.Kind.EXISTS, Comparison.EQUAL, List.of(), call.operand(0), position);
      case Syntax.ANY -> {
        String symbol = call.<SqlLiteral>operand(1).getValueAs(String.class);
        yield subquery(
            Subquery.Kind.ANY,
            Comparisons.named(symbol).orElseThrow(),
            values(Syntax.fields(call.operand(0))),
            call.operand(2),
            position);
      }
      case "grouping", "grouping_id" ->
          grouping(name, position).bits(values(call.getOperandList()), position);
      case "grouping_name" -> grouping(name, position).name(position);
      case Syntax.ROW ->
          throw Positions.error(
              SqlState.NOT_SUPPORTED,
              position,
              "A row of values is supported only with =, <> and IN against other rows");
      case Intervals.NAME ->
          throw Positions.error(
              SqlState.NOT_SUPPORTED,
              position,
              "An interval is supported only where it is added to or taken from a date or a time");
      case Syntax.IGNORING ->
          scalar(name, Syntax.call(name, position, withHierarchies(call)), position);
      case "not like" ->
          value(Syntax.not(position, Syntax.call("like", position, call.getOperandList())));
      case "not in" ->
          value(Syntax.not(position, Syntax.call("in", position, call.getOperandList())));
      default ->
          scalar(name.equals("-") && call.operandCount() == 1 ? "negate" : name, call, position);
    };
  }

  /** An ignored name that is no column becomes text, which the cube takes for a hierarchy. */
  private List<SqlNode> withHierarchies(SqlCall ignoring) {
    List<SqlNode> operands = new ArrayList<>(ignoring.getOperandList());
    operands
        .subList(1, operands.size())
        .replaceAll(
            operand ->
                operand instanceof SqlIdentifier name
                        && name.isSimple()
                        && findHere(List.of(), name.getSimple(), position(name)).isEmpty()
                    ? Syntax.text(name)
                    : operand);
    return operands;
  }

  private BoundExpr scalar(String name, SqlCall call, SqlParserPos position) {
    if (call.getFunctionQuantifier() != null) {
      throw Positions.error(
          SqlState.UNKNOWN_FUNCTION,
          position,
          "DISTINCT needs an aggregate, and '"
              + name
              + "' is none"
              + Names.suggestion(name, state.calls().functions().aggregateNames()));
    }
    if (name.indexOf(' ') > 0) {
      PostgresForm.ofFunction(name).ifPresent(form -> require(form, position));
    }
    List<BoundExpr> operands = values(call.getOperandList());
    state.parameters().expect(name, operands);
    return state.call(name, operands, position);
  }

  private void require(PostgresForm form, SqlParserPos position) {
    if (!state.calls().functions().isScalar(form.function())) {
      throw Positions.error(SqlState.NOT_SUPPORTED, position, form.refusal());
    }
  }

  /** The members of a list among the nodes count as nodes. */
  List<BoundExpr> values(List<SqlNode> nodes) {
    List<BoundExpr> values = new ArrayList<>();
    for (SqlNode node : nodes) {
      if (node instanceof SqlNodeList list) {
        values.addAll(values(list));
      } else {
        values.add(value(node));
      }
    }
    return values;
  }

  private GroupBy grouping(String function, SqlParserPos position) {
    return scope
        .groupBy()
        .orElseThrow(
            () ->
                Positions.error(
                    SqlState.BAD_GROUPING,
                    position,
                    function.toUpperCase(Locale.ROOT)
                        + " stands only in the clauses that follow a GROUP BY's grouping"));
  }

  Optional<BoundExpr> findHere(List<String> qualifier, String name, SqlParserPos position) {
    return scope.find(qualifier, name, position, inAggregate);
  }

  private BoundExpr column(SqlIdentifier identifier, SqlParserPos position) {
    if (identifier.isStar()) {
      throw Positions.error(
          SqlState.SYNTAX_ERROR,
          position,
          "A star stands only by itself in a SELECT list, or in COUNT(*)");
    }
    List<String> qualifier = identifier.names.subList(0, identifier.names.size() - 1);
    String name = identifier.names.get(qualifier.size());
    Optional<BoundExpr> found =
        findHere(qualifier, name, position)
            .or(() -> OuterQuery.find(qualifier, name, position, context));
    if (found.isPresent()) {
      return found.get();
    }
    if (qualifier.isEmpty() && name.equalsIgnoreCase("grouping__id")) {
      return grouping(name, position).allBits(position);
    }
    if (qualifier.isEmpty() && BARE_FUNCTIONS.contains(Names.key(name))) {
      return value(Syntax.call(name, position));
    }
    List<String> candidates =
        new ArrayList<>(fieldsUnder(qualifier, position).stream().map(Field::name).toList());
    candidates.addAll(qualifier.isEmpty() ? scope.aliases() : List.of());
    throw Positions.error(
        SqlState.UNKNOWN_COLUMN,
        position,
        "Unknown column '"
            + String.join(".", identifier.names)
            + "'"
            + Names.suggestion(name, candidates));
  }

  /** The fields of a table, or without a qualifier those of a star. */
  List<Field> fieldsUnder(List<String> qualifier, SqlParserPos position) {
    List<Field> fields = scope.fields().stream().filter(field -> field.isUnder(qualifier)).toList();
    if (fields.isEmpty() && !qualifier.isEmpty()) {
      List<String> tables =
          scope.fields().stream()
              .map(Field::table)
              .filter(Objects::nonNull)
              .map(TableAlias::name)
              .filter(name -> !name.isEmpty())
              .toList();
      String table = String.join(".", qualifier);
      throw Positions.error(
          SqlState.UNKNOWN_TABLE,
          position,
          "FROM has no table '" + table + "'" + Names.suggestion(table, tables));
    }
    return fields;
  }

  /** The query is bound by itself, and what it reads from here becomes the subquery's operands. */
  private BoundExpr subquery(
      Subquery.Kind kind,
      Comparison comparison,
      List<BoundExpr> compared,
      SqlNode query,
      SqlParserPos position) {
    OuterQuery outer = new OuterQuery(this);
    Plan plan = new QueryBinder(state).bind(query, context.within(outer)).plan();
    List<Type> columns = plan.types();
    int expected = Math.max(1, compared.size());
    if (kind != Subquery.Kind.EXISTS && columns.size() != expected) {
      throw Positions.error(
          SqlState.INVALID_STATEMENT,
          position,
          "The subquery has " + columns.size() + " columns where " + expected + " is expected");
    }
    if (compared.size() > 1 && comparison != Comparison.EQUAL) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED,
          position,
          "A row is compared with a subquery only by IN or NOT IN");
    }
    for (int field = 0; field < compared.size(); field++) {
      List<Expr> sides = Expr.columnsOf(List.of(compared.get(field).type(), columns.get(field)));
      Positions.at(position, () -> state.calls().scalar(comparison.symbol(), sides));
    }
    Expr subquery =
        new Subquery(
            kind,
            plan,
            comparison,
            BoundExpr.expressions(compared),
            BoundExpr.expressions(outer.read()),
            kind == Subquery.Kind.SCALAR ? columns.get(0) : Type.BOOLEAN);
    return BoundExpr.over(
        Plans.concat(compared, outer.read()),
        subquery,
        subquery,
        position,
        BoundExpr.Content.SUBQUERY);
  }
}
