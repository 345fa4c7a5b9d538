package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.binding.CallResolver;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Plan.Join.Kind;
import io.cuboid.spi.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The input of a filter or a projection, to whose columns those of subqueries are added. */
public final class Extension {
  /** Aggregates that give NULL for no rows, as a LEFT join does for no match. */
  private static final Set<String> NULL_WHEN_EMPTY =
      Set.of("sum", "avg", "min", "max", "any_value", "single_value");

  private final Subqueries subqueries;
  private final CallResolver binder;
  private final Plan original;
  private final Map<Expr, Expr> joined = new HashMap<>();
  private Plan plan;

  Extension(Subqueries subqueries, CallResolver binder, Plan input) {
    this.subqueries = subqueries;
    this.binder = binder;
    this.original = input;
    this.plan = input;
  }

  public Plan plan() {
    return plan;
  }

  /** Goes on from a plan that has the same columns and some more. */
  public void widen(Plan wider) {
    plan = wider;
  }

  /** The expression with each subquery in it replaced by added columns. */
  public Expr resolve(Expr expression) {
    if (!subqueries.occurIn(expression)) {
      return expression;
    }
    Expr node = expression.mapOperands(this::resolve);
    return subqueries
        .use(node)
        .map(
            use ->
                joined.computeIfAbsent(
                    node, first -> use.exists() ? exists(use) : value(use.plan(), use.outer())))
        .orElse(node);
  }

  /** Keeps the rows that pass a conjunct. EXISTS and NOT EXISTS add no columns for it. */
  void filter(Expr conjunct) {
    Expr test = conjunct instanceof Expr.Not not ? not.operand() : conjunct;
    Optional<Subqueries.Use> use = subqueries.use(test).filter(Subqueries.Use::exists);
    if (use.isEmpty()) {
      Expr resolved = resolve(conjunct);
      plan = new Plan.Filter(plan, resolved);
      return;
    }
    List<Expr> outer = Plans.map(use.get().outer(), this::resolve);
    Peeled peeled = Peeled.of(forExistence(use.get().plan())).withLocalConditionsApplied();
    join(test == conjunct ? Kind.SEMI : Kind.ANTI, peeled.rest(), peeled.conditions(), outer);
  }

  /** A plan that is empty just when this one is. */
  private static Plan forExistence(Plan query) {
    if (!Outer.isIn(query)) {
      return new Plan.Limit(query, 0, 1);
    }
    boolean keepsEmptiness =
        query instanceof Plan.Project
            || query instanceof Plan.Sort
            || (query instanceof Plan.Limit limit && limit.offset() == 0 && limit.count() > 0)
            || (query instanceof Plan.Aggregate aggregate && !aggregate.keys().isEmpty());
    return keepsEmptiness ? forExistence(((Plan.Unary) query).input()) : query;
  }

  private Expr exists(Subqueries.Use use) {
    AggregateCall any =
        Subqueries.readsCube(use.plan())
            ? new AggregateCall(
                "count",
                List.of(Expr.Literal.TRUE),
                true,
                Expr.Literal.TRUE,
                List.of(),
                Type.BIGINT)
            : binder.functions().bindAggregate("count", List.of());
    Plan count = Plans.aggregate(forExistence(use.plan()), List.of(), List.of(any));
    return new Expr.Compare(
        Comparison.GREATER, joinOneRow(count, use.outer()).get(0), Literals.bigint(0));
  }

  private Expr value(Plan query, List<Expr> outer) {
    Peeled peeled = Peeled.of(query);
    if (!hasOneRow(peeled.rest())) {
      AggregateCall only = binder.functions().bindAggregate("single_value", Plans.columns(query));
      return joinOneRow(Plans.aggregate(query, List.of(), List.of(only)), outer).get(0);
    }
    List<Expr> columns = joinOneRow(peeled.rest(), outer);
    UnaryOperator<Expr> here =
        expression -> Outer.replace(expression.substitute(columns::get), outer::get);
    Expr value = here.apply(peeled.outputs().get(0));
    return peeled.conditions().isEmpty()
        ? value
        : new Expr.Case(
            List.of(here.apply(Expr.allOf(peeled.conditions()))),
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
    if (query instanceof Plan.Aggregate aggregate && Outer.isIn(query)) {
      Optional<List<Expr>> grouped = joinGroups(aggregate, outer);
      if (grouped.isPresent()) {
        return grouped.get();
      }
    }
    List<Expr> columns = Plans.references(query.types(), Plans.width(plan));
    join(Outer.isIn(query) ? Kind.LEFT : Kind.INNER, query, List.of(), outer);
    return columns;
  }

  /** The usual case: an aggregate tied to the outer row by equalities alone is grouped by them. */
  private Optional<List<Expr>> joinGroups(Plan.Aggregate query, List<Expr> outer) {
    Peeled input = Peeled.of(query.input()).withLocalConditionsApplied();
    List<Outer.Link> links =
        input.conditions().stream()
            .flatMap(condition -> Outer.Link.of(condition).stream())
            .toList();
    List<AggregateCall> calls = query.over(input.rest(), input::overRest).calls();
    List<Expr> keys = links.stream().map(Outer.Link::inner).toList();
    Plan groups = Plans.aggregate(input.rest(), keys, calls);
    if (links.size() < input.conditions().size()
        || Outer.isIn(groups)
        || !calls.stream()
            .allMatch(call -> isCount(call) || NULL_WHEN_EMPTY.contains(call.function()))) {
      return Optional.empty();
    }
    List<Expr> wanted =
        links.stream().map(link -> Outer.replace(link.outer(), outer::get)).toList();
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
                      ? binder.scalar("coalesce", List.of(column, Literals.bigint(0)))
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
            conditions, condition -> Outer.replace(Plans.shift(condition, width), outer::get));
    List<Integer> slots = Outer.slots(query).stream().boxed().toList();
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
            new Decorrelator(domain, slots, binder).apply(query),
            Plans.concat(Plans.same(values, added), on));
  }

  /**
   * The plan to read outer values from a second time: where it will do, one without other
   * subqueries.
   */
  private Plan sourceOf(List<Expr> values) {
    return Plans.read(values).length() <= Plans.width(original) ? original : plan;
  }
}
