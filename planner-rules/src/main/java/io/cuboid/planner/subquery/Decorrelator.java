package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Plan.Join.Kind;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Computes a subquery for all outer values at once. The distinct outer values, its domain, are
 * joined in where the subquery first reads them and carried to its top as extra columns, so that
 * each grouping, window and limit on the way works for each of them apart.
 *
 * @param slots which outer value each column of the domain holds
 */
record Decorrelator(Plan domain, List<Integer> slots, FunctionRegistry functions) {
  /**
   * A plan with the query's columns and then the domain's. It may have rows for other values too.
   */
  Plan apply(Plan query) {
    if (!OuterReference.isIn(query)) {
      return Plans.join(Kind.INNER, query, domain, List.of());
    }
    if (query instanceof Plan.Filter filter) {
      return over(byEqualities(filter).orElseGet(() -> apply(filter.input())), filter);
    }
    if (query instanceof Plan.Project project) {
      Plan input = apply(project.input());
      return Plans.project(
          input, Plans.concat(Plans.expressions(over(input, project)), carried(input)));
    }
    if (query instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate);
    }
    if (query instanceof Plan.GroupingSets sets) {
      return groupingSets(sets);
    }
    if (query instanceof Plan.Join join) {
      return join(join);
    }
    if (query instanceof Plan.Window window) {
      return window(window);
    }
    if (query instanceof Plan.Limit limit) {
      return limit(limit);
    }
    if (query instanceof Plan.Sort sort) {
      return over(apply(sort.input()), sort);
    }
    return new Plan.UnionAll(query.inputs().stream().map(this::apply).toList());
  }

  /** The domain's columns, which are a plan's last. */
  private List<Expr> carried(Plan plan) {
    return Plans.references(domain.types(), Plans.width(plan) - slots.size());
  }

  private UnaryOperator<Expr> reading(List<Expr> carried) {
    return expression ->
        OuterReference.replace(expression, slot -> carried.get(slots.indexOf(slot)));
  }

  /** A node on a new input, from which it reads the outer values. */
  private Plan over(Plan input, Plan.Unary node) {
    return Plans.mapExpressions(node, reading(carried(input))).mapInputs(correlated -> input);
  }

  /** A plan with the domain's columns, which start at some position, moved to its end. */
  private Plan carriedLast(Plan plan, int start) {
    List<Expr> columns = new ArrayList<>(Plans.columns(plan));
    Collections.rotate(columns.subList(start, columns.size()), -slots.size());
    return Plans.project(plan, columns);
  }

  /** Where a filter equates each outer value with something of its own, that stands in for it. */
  private Optional<Plan> byEqualities(Plan.Filter filter) {
    Map<Integer, Expr> partners = new HashMap<>();
    filter
        .condition()
        .conjuncts()
        .forEach(
            condition ->
                OuterReference.Link.of(condition)
                    .ifPresent(
                        link -> partners.put(OuterReference.slotOf(link.outer()), link.inner())));
    if (!partners.keySet().containsAll(slots) || OuterReference.isIn(filter.input())) {
      return Optional.empty();
    }
    return Optional.of(
        Plans.project(
            filter.input(),
            Plans.concat(
                Plans.columns(filter.input()), slots.stream().map(partners::get).toList())));
  }

  private Plan aggregate(Plan.Aggregate aggregate) {
    return carriedLast(
        aggregate.keys().isEmpty() ? forEveryValue(aggregate) : forValuesWithRows(aggregate),
        aggregate.keys().size());
  }

  /** The aggregation with the domain's columns as its last keys. */
  private Plan.Aggregate forValuesWithRows(Plan.Aggregate aggregate) {
    Plan input = apply(aggregate.input());
    Plan.Aggregate bound = aggregate.over(input, reading(carried(input)));
    return Plans.aggregate(input, Plans.concat(bound.keys(), carried(input)), bound.calls());
  }

  /** The same, where a value without rows gets a stand-in row that no aggregate sees. */
  private Plan.Aggregate forEveryValue(Plan.Aggregate aggregate) {
    Plan input = apply(aggregate.input());
    Plan marked =
        Plans.project(input, Plans.concat(Plans.columns(input), List.of(Expr.Literal.TRUE)));
    List<Expr> values = Plans.references(domain.types(), Plans.width(marked));
    Plan padded = Plans.join(Kind.RIGHT, marked, domain, Plans.notDistinct(carried(input), values));
    Expr real = new Expr.ColumnRef(Plans.width(input), Type.BOOLEAN);
    Plan.Aggregate bound = aggregate.over(padded, reading(values));
    List<AggregateCall> calls =
        bound.calls().stream()
            .map(
                call ->
                    new AggregateCall(
                        call.metadata(),
                        call.arguments(),
                        call.distinct(),
                        new Expr.And(List.of(real, call.filter())),
                        call.order(),
                        call.type()))
            .toList();
    return Plans.aggregate(padded, Plans.concat(bound.keys(), values), calls);
  }

  /**
   * A grand total has a row for every value. The other sets keep only the groups that have rows.
   */
  private Plan groupingSets(Plan.GroupingSets query) {
    Plan.Aggregate written = query.finest();
    int keys = written.keys().size();
    List<Integer> always = IntStream.range(keys, keys + slots.size()).boxed().toList();
    List<List<Integer>> sets = query.sets().stream().map(set -> Plans.concat(set, always)).toList();
    List<Expr.Literal> totals =
        IntStream.range(0, sets.size())
            .filter(set -> query.sets().get(set).isEmpty())
            .mapToObj(set -> new Expr.Literal((long) set, Type.INTEGER))
            .toList();
    if (totals.isEmpty()) {
      return carriedLast(new Plan.GroupingSets(forValuesWithRows(written), sets), keys);
    }
    List<AggregateCall> counted =
        Plans.concat(written.calls(), List.of(functions.bindAggregate("count", List.of())));
    Plan groups =
        new Plan.GroupingSets(
            forEveryValue(Plans.aggregate(written.input(), written.keys(), counted)), sets);
    List<Expr> columns = new ArrayList<>(Plans.columns(groups));
    Expr hasRows =
        new Expr.Compare(
            Comparison.GREATER, columns.remove(columns.size() - 2), Literals.bigint(0));
    Expr isTotal = new Expr.In(columns.get(columns.size() - 1), totals);
    return carriedLast(
        Plans.project(new Plan.Filter(groups, new Expr.Or(List.of(hasRows, isTotal))), columns),
        keys);
  }

  private Plan join(Plan.Join join) {
    Kind kind = join.kind();
    int leftWidth = Plans.width(join.left());
    if (kind == Kind.INNER
        && !OuterReference.isIn(join.left())
        && !OuterReference.isIn(join.condition())) {
      return Plans.join(kind, join.left(), apply(join.right()), List.of(join.condition()));
    }
    Plan left = apply(join.left());
    List<Expr> fromLeft = carried(left);
    Expr condition =
        join.condition().renumber(index -> index < leftWidth ? index : index + slots.size());
    if (!OuterReference.isIn(join.right()) && !kind.padsLeft()) {
      return carriedLast(
          Plans.join(kind, left, join.right(), List.of(reading(fromLeft).apply(condition))),
          leftWidth);
    }
    Plan right = apply(join.right());
    List<Expr> fromRight =
        Plans.map(carried(right), column -> Plans.shift(column, Plans.width(left)));
    Plan both =
        Plans.join(
            kind,
            left,
            right,
            Plans.concat(
                Plans.notDistinct(fromLeft, fromRight),
                List.of(reading(fromLeft).apply(condition))));
    if (!kind.showsRight()) {
      return both;
    }
    List<Expr> values =
        switch (kind) {
          case RIGHT -> fromRight;
          case FULL ->
              IntStream.range(0, slots.size())
                  .mapToObj(
                      slot ->
                          functions.bindScalar(
                              "coalesce", List.of(fromLeft.get(slot), fromRight.get(slot))))
                  .toList();
          default -> fromLeft;
        };
    List<Expr> own =
        Plans.concat(
            Plans.columns(join.left()), Plans.references(join.right().types(), Plans.width(left)));
    return Plans.project(both, Plans.concat(own, values));
  }

  private Plan window(Plan.Window window) {
    Plan input = apply(window.input());
    Plan.Window bound = (Plan.Window) over(input, window);
    return carriedLast(
        new Plan.Window(
            input,
            Plans.concat(carried(input), bound.partition()),
            bound.order(),
            bound.calls(),
            bound.names()),
        Plans.width(window.input()));
  }

  private Plan limit(Plan.Limit limit) {
    Plan rows = apply(limit.input());
    Plan sorted = rows;
    List<SortKey> order = List.of();
    if (rows instanceof Plan.Sort sort) {
      sorted = sort.input();
      order = sort.keys();
    }
    Expr number = new Expr.ColumnRef(Plans.width(rows), Type.BIGINT);
    long last = limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - limit.offset());
    List<Expr> within =
        List.of(
            new Expr.Compare(Comparison.GREATER, number, Literals.bigint(limit.offset())),
            new Expr.Compare(Comparison.LESS_OR_EQUAL, number, Literals.bigint(last)));
    return Plans.project(
        Plans.filter(Plans.withRowNumber(sorted, carried(rows), order), within),
        Plans.columns(rows));
  }
}
