package io.cuboid.planner.binder;

import io.cuboid.planner.algebra.ConstantFolder;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.SharedPlans;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.catalog.Overlay;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Query;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds queries for one statement, which sees one version of each table. */
public final class Binder {
  private final Catalog catalog;
  private final Overlay overlay;
  private final FunctionRegistry functions;
  private final Evaluator evaluator;
  private final Options options;
  private final Map<Query, TableResolver> resolvers = new ConcurrentHashMap<>();

  /**
   * The settings of a session that bear on planning.
   *
   * @param clock gives {@code CURRENT_DATE} and its kin, in the clock's zone; it stands still
   */
  public record Options(Clock clock, int maxGroupingSets, Caller caller) {}

  /**
   * The plan of a definition's query in the shape in which it was written, with its cubes still as
   * tables.
   *
   * @param repeatable whether the same data always gives the same rows
   */
  public record Draft(Plan plan, boolean repeatable) {}

  public Binder(
      Catalog catalog,
      Overlay overlay,
      FunctionRegistry functions,
      Evaluator evaluator,
      Options options) {
    this.catalog = catalog;
    this.overlay = overlay;
    this.functions = functions;
    this.evaluator = evaluator;
    this.options = options;
  }

  public Catalog catalog() {
    return catalog;
  }

  public FunctionRegistry functions() {
    return functions;
  }

  public Evaluator evaluator() {
    return evaluator;
  }

  public Options options() {
    return options;
  }

  /** Folds constants until the statement that this thread runs is cancelled. */
  public ConstantFolder folding() {
    return new ConstantFolder(evaluator.cancelledBy(Cancellation.current()));
  }

  /**
   * Checks a query before its arguments are known.
   *
   * @param target the columns of an INSERT, whose types the result takes by position
   */
  public BoundQuery bind(Query query, @Nullable List<Column> target) {
    return Limits.onThisStack(() -> new BoundQuery(this, query, target));
  }

  public List<Column> columns(Query query) {
    return bind(query, null).columns();
  }

  public Draft draft(Query query, List<Expr.Literal> arguments) {
    return draft(query, arguments, UntypedColumns.AS_TEXT);
  }

  /** Where text will not do for a column without values, it is NULL, as in a plain query. */
  public Draft draftOfFact(Query query) {
    try {
      return draft(query, List.of());
    } catch (CuboidException e) {
      if (e.state() != SqlState.UNKNOWN_FUNCTION) {
        throw e;
      }
      return draft(query, List.of(), UntypedColumns.AS_NULLS);
    }
  }

  private Draft draft(Query query, List<Expr.Literal> arguments, UntypedColumns untyped) {
    CallResolver calls = calls(query.parameterCount(), arguments);
    Function<CallResolver, Plan> bind =
        in -> {
          TableResolver tables = tables(query);
          BindState state = new BindState(tables, in, options, untyped, true);
          return BoundPlan.of(query, null, state).instantiate(tables, in);
        };
    Plan plan =
        TimeZoneAlignment.align(
            bind.apply(calls), calls.zone(), zone -> bind.apply(calls.in(zone)));
    return new Draft(
        SharedPlans.inlineRepeatable(plan),
        Plans.isDeterministic(plan) && !calls.variesByExecution());
  }

  /**
   * An expression over named values, unless it needs rows, as aggregates and subqueries do.
   *
   * @param values gives the value of each name, by its position, when the name is used
   */
  public Optional<Expr> formula(SqlNode syntax, List<String> names, IntFunction<Expr> values) {
    List<Field> fields = new ArrayList<>();
    for (String name : names) {
      int index = fields.size();
      fields.add(new Field(name, null, true, position -> BoundExpr.of(values.apply(index))));
    }
    BindState state =
        new BindState(
            new TableResolver(catalog, overlay),
            calls(0, List.of()),
            options,
            UntypedColumns.AS_NULLS,
            true);
    return Optional.of(new ExpressionBinder(state, BindContext.TOP, Scope.of(fields)).value(syntax))
        .filter(BoundExpr::isConstant)
        .map(BoundExpr::resolved);
  }

  /** The same one each time, so that binding a query and running it look its tables up once. */
  TableResolver tables(Query query) {
    return resolvers.computeIfAbsent(query, unused -> new TableResolver(catalog, overlay));
  }

  /** Resolves calls for one execution of a query with so many parameters. */
  CallResolver calls(int parameters, List<Expr.Literal> arguments) {
    if (arguments.size() < parameters) {
      throw SqlState.UNBOUND_PARAMETER.error(
          "Parameter " + (arguments.size() + 1) + " has no value");
    }
    return new CallResolver(
        functions, folding().evaluator(), options.clock(), options.caller(), arguments);
  }
}
