package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.catalog.CubeTable;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Plan.Join.Kind;
import io.cuboid.spi.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Joins subqueries to the input of a node, so that each adds columns to that input's own. */
final class SubqueryJoiner {

  private final FunctionRegistry functions;
  private final Plan original;
  private final Map<Expr, Expr> joined = new HashMap<>();
  private Plan plan;

  SubqueryJoiner(FunctionRegistry functions, Plan input) {
    this.functions = functions;
    this.original = input;
    this.plan = input;
  }

  Plan plan() {
    return plan;
  }

  /** The expression with each subquery in it replaced by added columns. */
  Expr resolve(Expr expression) {
    Expr node = expression.mapOperands(this::resolve);
    if (!(node instanceof Subquery subquery)) {
      return node;
    }
    return joined.computeIfAbsent(
        subquery,
        unused ->
            subquery.kind() == Subquery.Kind.EXISTS
                ? exists(subquery)
                : value(subquery.plan(), subquery.outer()));
  }

  /** Keeps the rows that pass a conjunct. EXISTS and NOT EXISTS add no columns for it. */
  void filter(Expr conjunct) {
    Expr test = conjunct instanceof Expr.Not not ? not.operand() : conjunct;
    if (!(test instanceof Subquery subquery && subquery.kind() == Subquery.Kind.EXISTS)) {
      Expr resolved = resolve(conjunct);
      plan = new Plan.Filter(plan, resolved);
      return;
    }
    List<Expr> outer = Plans.map(subquery.outer(), this::resolve);
    PulledUpCorrelation pulled =
        PulledUpCorrelation.of(forExistence(subquery.plan())).withLocalConditionsApplied();
    join(test == conjunct ? Kind.SEMI : Kind.ANTI, pulled.rest(), pulled.conditions(), outer);
  }

  /** A plan that is empty just when this one is. */
  private static Plan forExistence(Plan query) {
    if (!OuterReference.isIn(query)) {
      return new Plan.Limit(query, 0, 1);
    }
    boolean keepsEmptiness =
        query instanceof Plan.Project
            || query instanceof Plan.Sort
            || (query instanceof Plan.Limit limit && limit.offset() == 0 && limit.count() > 0)
            || (query instanceof Plan.Aggregate aggregate && !aggregate.keys().isEmpty());
    return keepsEmptiness ? forExistence(((Plan.Unary) query).input()) : query;
  }

  private Expr exists(Subquery subquery) {
    AggregateCall any =
        CubeTable.isReadBy(subquery.plan())
            ? new AggregateCall(
                FunctionMetadata.COUNT,
                List.of(Expr.Literal.TRUE),
                true,
                Expr.Literal.TRUE,
                List.of(),
                Type.BIGINT)
            : functions.bindAggregate("count", List.of());
    Plan count = Plans.aggregate(forExistence(subquery.plan()), List.of(), List.of(any));
    return new Expr.Compare(
        Comparison.GREATER, joinOneRow(count, subquery.outer()).get(0), Literals.bigint(0));
  }

  private Expr value(Plan query, List<Expr> outer) {
    PulledUpCorrelation pulled = PulledUpCorrelation.of(query);
    if (!hasOneRow(pulled.rest())) {
      AggregateCall only = functions.bindAggregate("single_value", Plans.columns(query));
      return joinOneRow(Plans.aggregate(query, List.of(), List.of(only)), outer).get(0);
    }
    List<Expr> columns = joinOneRow(pulled.rest(), outer);
    UnaryOperator<Expr> here =
        expression -> OuterReference.replace(expression.substitute(columns::get), outer::get);
    Expr value = here.apply(pulled.outputs().get(0));
    return pulled.conditions().isEmpty()
        ? value
        : new Expr.Case(
            List.of(here.apply(Expr.allOf(pulled.conditions()))),
            List.of(value),
            new Expr.Literal(null, value.type()));
  }

  private static boolean hasOneRow(Plan query) {
    return query instanceof Plan.Project project
        ? hasOneRow(project.input())
        : (query instanceof Plan.Aggregate aggregate && aggregate.keys().isEmpty())
            || (query instanceof Plan.Rows rows && rows.rows().size() == 1);
  }

  /** Joins a query that has one row for any outer values, and gives its columns. */
  private List<Expr> joinOneRow(Plan query, List<Expr> outer) {
    if (query instanceof Plan.Aggregate aggregate && OuterReference.isIn(query)) {
      Optional<List<Expr>> grouped = joinGroups(aggregate, outer);
      if (grouped.isPresent()) {
        return grouped.get();
      }
    }
    List<Expr> columns = Plans.references(query.types(), Plans.width(plan));
    join(OuterReference.isIn(query) ? Kind.LEFT : Kind.INNER, query, List.of(), outer);
    return columns;
  }

  /** The usual case: an aggregate tied to the outer row by equalities alone is grouped by them. */
  private Optional<List<Expr>> joinGroups(Plan.Aggregate query, List<Expr> outer) {
    PulledUpCorrelation input = PulledUpCorrelation.of(query.input()).withLocalConditionsApplied();
    List<OuterReference.Link> links =
        input.conditions().stream()
            .flatMap(condition -> OuterReference.Link.of(condition).stream())
            .toList();
    List<AggregateCall> calls = query.over(input.rest(), input::overRest).calls();
    List<Expr> keys = links.stream().map(OuterReference.Link::inner).toList();
    Plan groups = Plans.aggregate(input.rest(), keys, calls);
    if (links.size() < input.conditions().size()
        || OuterReference.isIn(groups)
        || !calls.stream()
            .allMatch(
                call -> isCount(call) || call.has(FunctionMetadata.Property.NULL_WHEN_EMPTY))) {
      return Optional.empty();
    }
    List<Expr> wanted =
        links.stream().map(link -> OuterReference.replace(link.outer(), outer::get)).toList();
    if (calls.stream().anyMatch(call -> call.function().equals("single_value"))) {
      // Several rows are an error only for a key that is asked for.
      int width = Plans.width(input.rest());
      groups =
          groups.mapInputs(
              rows ->
                  Plans.join(
                      Kind.SEMI,
                      rows,
                      sourceOf(outer),
                      equal(keys, Plans.map(wanted, value -> Plans.shift(value, width)))));
    }
    List<Expr> columns = Plans.references(groups.types(), Plans.width(plan));
    plan = Plans.join(Kind.LEFT, plan, groups, equal(wanted, columns));
    return Optional.of(
        IntStream.range(0, calls.size())
            .mapToObj(
                call -> {
                  Expr column = columns.get(keys.size() + call);
                  return isCount(calls.get(call))
                      ? functions.bindScalar("coalesce", List.of(column, Literals.bigint(0)))
                      : column;
                })
            .toList());
  }

  private static boolean isCount(AggregateCall call) {
    return call.function().equals("count");
  }

  private static List<Expr> equal(List<Expr> values, List<Expr> partners) {
    return IntStream.range(0, values.size())
        .<Expr>mapToObj(
            index -> new Expr.Compare(Comparison.EQUAL, values.get(index), partners.get(index)))
        .toList();
  }

  /** Joins a query on conditions over its own columns and outer values. */
  private void join(Kind kind, Plan query, List<Expr> conditions, List<Expr> outer) {
    int width = Plans.width(plan);
    List<Expr> on =
        Plans.map(
            conditions,
            condition -> OuterReference.replace(Plans.shift(condition, width), outer::get));
    List<Integer> slots = OuterReference.slots(query).stream().boxed().toList();
    if (slots.isEmpty()) {
      plan = Plans.join(kind, plan, query, on);
      return;
    }
    List<Expr> values = slots.stream().map(outer::get).toList();
    Plan domain = Plans.aggregate(sourceOf(values), values, List.of());
    List<Expr> added = Plans.references(domain.types(), width + Plans.width(query));
    plan =
        Plans.join(
            kind,
            plan,
            new Decorrelator(domain, slots, functions).apply(query),
            Plans.concat(Plans.notDistinct(values, added), on));
  }

  /**
   * The plan to read outer values from a second time: where it will do, one without other
   * subqueries.
   */
  private Plan sourceOf(List<Expr> values) {
    return Plans.read(values).length() <= Plans.width(original) ? original : plan;
  }
}
