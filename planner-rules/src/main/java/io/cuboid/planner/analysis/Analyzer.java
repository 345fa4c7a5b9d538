package io.cuboid.planner.analysis;

import io.cuboid.planner.binding.CallResolver;
import io.cuboid.planner.binding.Term;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.parser.Syntax;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Takes one query through Calcite, and holds what its parts share on the way. */
public final class Analyzer {
  private final CallResolver binder;
  private final boolean hasArguments;
  private final int maxGroupingSets;
  private final Calls calls;
  private final Tables tables;
  private final Skeletons skeletons;
  private final ParameterTypes parameters = new ParameterTypes();
  private final UntypedColumns untyped = new UntypedColumns();
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable Pipeline pipeline;
  private @Nullable Enclosing enclosing;
  private boolean reusable = true;
  private int depth;
  private long terms;

  /**
   * A valid query.
   *
   * @param reusable whether it serves other arguments, provided that they give its calls the same
   *     types
   */
  public record Result(RelNode relation, List<Column> columns, boolean reusable) {}

  /** Says that the query cannot be analysed until its arguments are known. */
  public static final class NeedsArguments extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** An analysed subquery, and the values that it reads of the query around it. */
  record Subquery(RelNode relation, List<Value.Computed> read) {}

  /** Without arguments, the binder holds a NULL for each parameter. */
  public Analyzer(Catalog catalog, CallResolver binder, boolean hasArguments, int maxGroupingSets) {
    this.binder = binder;
    this.hasArguments = hasArguments;
    this.maxGroupingSets = maxGroupingSets;
    this.calls = new Calls(binder);
    this.tables = new Tables(catalog, untyped);
    this.skeletons = new Skeletons(this, tables);
  }

  public Result analyze(Query query) {
    try {
      return validate(query);
    } catch (CuboidException e) {
      throw tables.explain(e, query.syntax());
    }
  }

  /** For a definition, which must go on reading the columns that have no values today. */
  public Result analyzeDefinition(Query query) {
    untyped.keepAsText();
    return analyze(query);
  }

  private Result validate(Query query) {
    tables.use(query.overlay());
    SqlNode copy = skeletons.query(query.syntax(), Setting.TOP);
    RelNode relation = pipeline().relation(copy);
    List<String> names =
        new TableName("", "", query.columnNames(), SqlParserPos.ZERO)
            .rename(pipeline().columnNames(copy));
    List<Type> types = Types.ofFields(relation.getRowType());
    return new Result(
        relation,
        IntStream.range(0, names.size())
            .mapToObj(index -> new Column(names.get(index), untyped.inResult(types.get(index))))
            .toList(),
        reusable);
  }

  /** The rows of a query that is just a VALUES of constants and parameters, for these columns. */
  public Optional<ValuesList> constantRows(Query query, List<Column> target) {
    if (query.syntax().getKind() != SqlKind.VALUES) {
      return Optional.empty();
    }
    Optional<ValuesList> values = constantRows((SqlCall) query.syntax(), Setting.TOP);
    for (List<Term> row : values.map(ValuesList::rows).orElse(List.of())) {
      IntStream.range(0, Math.min(row.size(), target.size()))
          .forEach(column -> parameters.expect(row.get(column), target.get(column).type()));
    }
    return values;
  }

  /**
   * An expression over named values, unless it needs rows, as aggregates and subqueries do.
   *
   * @param values gives the value of each name, by its position, when the name is first used
   */
  public Optional<Expr> formula(SqlNode syntax, List<String> names, IntFunction<Expr> values) {
    List<Field> fields = new ArrayList<>();
    for (String name : names) {
      int index = fields.size();
      fields.add(
          new Field(
              name,
              null,
              true,
              position -> {
                Expr value = values.apply(index);
                return new Value.Constant(new Term.Known(value), value.type());
              }));
    }
    return new Expressions(this, Setting.TOP, new Scope.OfFields(fields)).value(syntax)
            instanceof Value.Constant constant
        ? Optional.of(binder.value(constant.term()))
        : Optional.empty();
  }

  public List<Type> parameterTypes(int count) {
    return parameters.list(count);
  }

  public Set<String> warnings() {
    return warnings;
  }

  /** Made late, so that a plain INSERT never waits for Calcite's classes to load. */
  private Pipeline pipeline() {
    if (pipeline == null) {
      pipeline = new Pipeline(this, skeletons);
    }
    return pipeline;
  }

  CallResolver binder() {
    return binder;
  }

  Calls calls() {
    return calls;
  }

  ParameterTypes parameters() {
    return parameters;
  }

  int maxGroupingSets() {
    return maxGroupingSets;
  }

  SqlNode leaf(Function<CallResolver, Plan> plan) {
    return pipeline().leaf(plan.apply(binder).columns(), plan);
  }

  Subquery subquery(SqlNode query, Setting setting, Expressions around) {
    Enclosing outer = enclosing;
    Enclosing inner = new Enclosing(around, outer);
    enclosing = inner;
    RelNode relation = pipeline().relation(skeletons.query(query, setting.within(inner)));
    enclosing = outer;
    return new Subquery(relation, inner.read());
  }

  Optional<Value> findOutside(
      List<String> qualifier, String name, SqlParserPos position, Setting setting) {
    return enclosing == null
        ? Optional.empty()
        : enclosing.find(qualifier, name, position, setting.enclosing(), calls);
  }

  Optional<ValuesList> constantRows(SqlCall values, Setting setting) {
    Expressions expressions = new Expressions(this, setting, new Scope.OfFields(List.of()));
    List<List<Term>> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      List<Term> cells = new ArrayList<>();
      for (Value cell : expressions.values(Syntax.fields(row))) {
        if (!(cell instanceof Value.Constant constant)) {
          return Optional.empty();
        }
        cells.add(constant.term());
      }
      if (!rows.isEmpty() && cells.size() != rows.get(0).size()) {
        throw Positions.error(
            SqlState.INVALID_STATEMENT,
            setting.position(row),
            "This row has " + cells.size() + " values, and the first has " + rows.get(0).size());
      }
      rows.add(cells);
    }
    return Optional.of(new ValuesList(rows, setting.position(values)));
  }

  /** A constant that decides what the query reads, such as the path of a file. */
  Expr.Literal decisive(SqlNode expression, Setting setting) {
    SqlParserPos position = setting.position(expression);
    if (!(new Expressions(this, setting, new Scope.OfFields(List.of())).value(expression)
        instanceof Value.Constant constant)) {
      throw Positions.error(
          SqlState.NOT_SUPPORTED, position, "A table function takes only constants and parameters");
    }
    if (!(constant.term() instanceof Term.Known)) {
      reusable = false;
      if (!hasArguments) {
        throw new NeedsArguments();
      }
    }
    return Positions.at(
        position, () -> binder.folding().evaluator().fold(binder.value(constant.term())));
  }

  /** Binds a call. It may fail only for want of an argument, as {@code date_trunc(?, day)} does. */
  <T> T unlessWaiting(List<Value> operands, Supplier<T> binding) {
    try {
      return binding.get();
    } catch (CuboidException e) {
      if (!hasArguments
          && operands.stream()
              .anyMatch(
                  operand ->
                      operand instanceof Value.Constant constant
                          && !(constant.term() instanceof Term.Known))) {
        throw new NeedsArguments();
      }
      throw e;
    }
  }

  <T> T nested(SqlParserPos position, Supplier<T> work) {
    Cancellation.current().check();
    if (++depth > Limits.NESTING) {
      throw Limits.tooDeep(position);
    }
    T result = work.get();
    depth--;
    return result;
  }

  void countTerms(long more, SqlParserPos position) {
    terms += more;
    if (terms > Limits.TERMS) {
      throw Limits.tooManyTerms(position);
    }
  }
}
