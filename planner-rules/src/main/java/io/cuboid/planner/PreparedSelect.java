package io.cuboid.planner;

import io.cuboid.planner.analysis.Analyzer;
import io.cuboid.planner.analysis.TextOrder;
import io.cuboid.planner.binding.CallResolver;
import io.cuboid.planner.optimizer.Optimizer;
import io.cuboid.planner.parser.Limits;
import io.cuboid.planner.parser.Query;
import io.cuboid.planner.translation.Translator;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A query that is analysed once and translated for each execution. It is analysed again only when
 * arguments change a type in it, as in {@code SELECT ?}, or decide what it reads.
 */
final class PreparedSelect implements PreparedQuery {
  private final Planner planner;
  private final Query query;
  private final @Nullable List<Column> target;
  private final List<Column> columns;
  private final List<Type> parameters;
  private volatile List<String> warnings;
  private volatile Analyzer.@Nullable Result analysed;

  PreparedSelect(Planner planner, Query query, @Nullable List<Column> target) {
    this.planner = planner;
    this.query = query;
    this.target = target;
    int count = query.parameterCount();
    Analyzer analyzer = planner.analyzerWithoutArguments(count);
    List<Column> known;
    try {
      Analyzer.Result result = analyzer.analyze(query);
      analysed = result;
      known = columnsOf(result);
    } catch (Analyzer.NeedsArguments e) {
      known = Objects.requireNonNullElse(target, List.of());
    }
    this.columns = known;
    this.parameters = analyzer.parameterTypes(count);
    this.warnings = List.copyOf(analyzer.warnings());
  }

  private List<Column> columnsOf(Analyzer.Result result) {
    if (target == null) {
      return result.columns();
    }
    Planner.requireWidth(result.columns().size(), target);
    return target;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<Type> parameters() {
    return parameters;
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public Plan plan(List<Expr.Literal> arguments, long maxRows) {
    CallResolver binder = planner.binder(parameters.size(), arguments);
    return Limits.onThisStack(
        () ->
            fromEarlierAnalysis(binder, maxRows).orElseGet(() -> fromNewAnalysis(binder, maxRows)));
  }

  private Optional<Plan> fromEarlierAnalysis(CallResolver binder, long maxRows) {
    try {
      return Optional.ofNullable(analysed)
          .filter(Analyzer.Result::reusable)
          .map(result -> plan(result, binder, maxRows));
    } catch (Translator.TypesChanged e) {
      return Optional.empty();
    }
  }

  private Plan fromNewAnalysis(CallResolver binder, long maxRows) {
    Analyzer analyzer =
        new Analyzer(planner.catalog(), binder, true, planner.options().maxGroupingSets());
    Analyzer.Result result = analyzer.analyze(query);
    analysed = result;
    warnings = List.copyOf(analyzer.warnings());
    return plan(result, binder, maxRows);
  }

  private Plan plan(Analyzer.Result result, CallResolver binder, long maxRows) {
    List<Column> wanted = columnsOf(result);
    Plan translated =
        Translator.translate(result.relation(), binder, wanted.stream().map(Column::type).toList());
    Plan aligned =
        TimeZones.align(
            translated, binder.zone(), zone -> planner.translate(query, wanted, binder.in(zone)));
    Plan overTables =
        new CubeRewriter(planner).apply(maxRows > 0 ? firstRows(aligned, maxRows) : aligned);
    Optional<String> objection = TextOrder.objection(overTables);
    if (objection.isPresent()) {
      throw planner.catalog().guard().discreet(SqlState.BAD_DATA.error(objection.get()));
    }
    return Optimizer.optimize(
        overTables, wanted.stream().map(Column::name).toList(), binder.folding());
  }

  /** The limit goes beneath projections, where it can make a top-N of a sort. */
  private static Plan firstRows(Plan plan, long count) {
    if (plan instanceof Plan.Project) {
      return plan.mapInputs(input -> firstRows(input, count));
    }
    return plan instanceof Plan.Limit limit
        ? new Plan.Limit(limit.input(), limit.offset(), Math.min(limit.count(), count))
        : new Plan.Limit(plan, 0, count);
  }
}
