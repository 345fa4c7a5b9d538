package io.cuboid.planner;

import io.cuboid.planner.algebra.ConstantFolder;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.analysis.Analyzer;
import io.cuboid.planner.binding.CallResolver;
import io.cuboid.planner.catalog.Caller;
import io.cuboid.planner.catalog.Catalog;
import io.cuboid.planner.cube.CubeFunctions;
import io.cuboid.planner.fact.PlanningQueries;
import io.cuboid.planner.optimizer.Optimizer;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.translation.Translator;
import io.cuboid.spi.error.Cancellation;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.Evaluator;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns queries into plans. Making one costs nothing. */
public record Planner(
    Catalog catalog,
    FunctionRegistry functions,
    Evaluator evaluator,
    Options options,
    PlanningData data) {
  /**
   * The settings of a session that bear on planning.
   *
   * @param clock gives {@code CURRENT_DATE} and its kin, in the clock's zone; it stands still
   */
  public record Options(Clock clock, int maxGroupingSets, Caller caller) {}

  public PreparedQuery prepare(Query query) {
    return Limits.onThisStack(() -> new PreparedSelect(this, query, null));
  }

  /**
   * Prepares the rows of an INSERT: the result has the types of {@code target}, by position, and a
   * different number of columns is an error.
   */
  public PreparedQuery prepare(Query query, List<Column> target) {
    List<Column> columns =
        target.stream().map(column -> new Column(column.name(), column.type())).toList();
    return Limits.onThisStack(
        () ->
            PreparedValues.of(this, query, columns)
                .orElseGet(() -> new PreparedSelect(this, query, columns)));
  }

  /**
   * A query's plan in the shape in which it was written, with its cubes still as tables.
   *
   * @param repeatable whether the same data always gives the same rows
   */
  public record Draft(Plan plan, boolean repeatable) {}

  public Draft draft(Query query, List<Expr.Literal> arguments) {
    return draft(query, arguments, null);
  }

  /** Where text will not do for a column without values, it is NULL, as in a plain query. */
  public Draft draftOfFact(Query query) {
    try {
      return draft(query, List.of());
    } catch (CuboidException e) {
      if (e.state() != SqlState.UNKNOWN_FUNCTION) {
        throw e;
      }
      return draft(query, List.of(), prepare(query).columns());
    }
  }

  private Draft draft(Query query, List<Expr.Literal> arguments, @Nullable List<Column> target) {
    CallResolver binder = binder(query.parameterCount(), arguments);
    Plan plan =
        TimeZones.align(
            translate(query, target, binder),
            binder.zone(),
            zone -> translate(query, target, binder.in(zone)));
    return new Draft(plan, Plans.isDeterministic(plan) && !binder.hasReadClock());
  }

  /** With the types of {@code target}; or else, for a draft, with its own. */
  Plan translate(Query query, @Nullable List<Column> target, CallResolver binder) {
    Analyzer analyzer = new Analyzer(catalog, binder, true, options.maxGroupingSets());
    Analyzer.Result result =
        target == null ? analyzer.analyzeDefinition(query) : analyzer.analyze(query);
    List<Column> columns = target == null ? result.columns() : target;
    return Translator.translate(
        result.relation(), binder, columns.stream().map(Column::type).toList());
  }

  /** Optimizes a plan that reads no cube, and lets no rollup answer for it. */
  public Plan optimize(Plan plan) {
    return Optimizer.optimize(plan, Plans.names(plan), new ConstantFolder(evaluator));
  }

  /** Runs queries over plain tables, without rollups. */
  public PlanningQueries queries() {
    return new PlanningQueries(this, (plan, rows) -> data.run(optimize(plan), rows));
  }

  /** A binder for one execution of a query with so many parameters. */
  CallResolver binder(int parameters, List<Expr.Literal> arguments) {
    if (arguments.size() < parameters) {
      throw SqlState.UNBOUND_PARAMETER.error(
          "Parameter " + (arguments.size() + 1) + " has no value");
    }
    return new CallResolver(
        new CubeFunctions(functions),
        evaluator.cancelledBy(Cancellation.current()),
        options.clock(),
        options.caller(),
        arguments);
  }

  /** An analyzer that takes each parameter for a NULL. */
  public Analyzer analyzerWithoutArguments(int parameters) {
    return new Analyzer(
        catalog,
        binder(parameters, Collections.nCopies(parameters, Literals.NULL)),
        false,
        options.maxGroupingSets());
  }

  static void requireWidth(int width, List<Column> target) {
    if (width != target.size()) {
      throw SqlState.INVALID_STATEMENT.error(
          "The rows have %s values, but there are %s columns to fill: %s"
              .formatted(
                  width,
                  target.size(),
                  target.stream().map(Column::name).collect(Collectors.joining(", "))));
    }
  }
}
