package io.cuboid.planner.algebra;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds and takes apart plan nodes, whatever their kind. */
public final class Plans {
  private Plans() {}

  /** A reference to each of a plan's columns. */
  public static List<Expr> columns(Plan plan) {
    return Expr.columnsOf(plan.types());
  }

  /** References to columns of these types, the first at {@code offset}. */
  public static List<Expr> references(List<Type> types, int offset) {
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(index -> new Expr.ColumnRef(offset + index, types.get(index)))
        .toList();
  }

  public static int width(Plan plan) {
    return plan.columns().size();
  }

  public static List<String> names(Plan plan) {
    return plan.columns().stream().map(Column::name).toList();
  }

  /** Names for expressions over a plan, which only EXPLAIN shows. */
  public static List<String> names(Plan input, List<Expr> expressions) {
    List<String> names = names(input);
    return expressions.stream()
        .map(
            expression ->
                expression instanceof Expr.ColumnRef column ? names.get(column.index()) : "value")
        .toList();
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  public static Plan project(Plan input, List<Expr> expressions) {
    return expressions.equals(columns(input))
        ? input
        : new Plan.Project(input, expressions, names(input, expressions));
  }

  public static Plan filter(Plan input, List<Expr> conditions) {
    return conditions.isEmpty() ? input : new Plan.Filter(input, Expr.allOf(conditions));
  }

  public static Plan.Aggregate aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls) {
    return new Plan.Aggregate(
        input,
        keys,
        calls,
        concat(names(input, keys), calls.stream().map(AggregateCall::function).toList()));
  }

  /**
   * A join whose keys are still among its conditions, as they are until the optimizer extracts
   * them.
   */
  public static Plan join(Plan.Join.Kind kind, Plan left, Plan right, List<Expr> conditions) {
    return new Plan.Join(kind, left, right, List.of(), Expr.allOf(conditions));
  }

  /** The input with one more column, which numbers the rows of each partition from 1. */
  public static Plan withRowNumber(Plan input, List<Expr> partition, List<SortKey> order) {
    WindowCall number =
        new WindowCall(
            new AggregateCall(FunctionMetadata.ROW_NUMBER, List.of(), Type.BIGINT),
            WindowCall.Unit.RANGE,
            WindowCall.Edge.UNBOUNDED,
            WindowCall.Edge.CURRENT_ROW,
            false);
    return new Plan.Window(input, partition, order, List.of(number), List.of("row_number"));
  }

  /** The conditions {@code value IS NOT DISTINCT FROM partner}, pair by pair. */
  public static List<Expr> notDistinct(List<Expr> values, List<Expr> partners) {
    return IntStream.range(0, values.size())
        .<Expr>mapToObj(
            index ->
                new Expr.Compare(Comparison.NOT_DISTINCT, values.get(index), partners.get(index)))
        .toList();
  }

  /** An aggregation in grouping sets, or a plain one if there are none. */
  public static Plan aggregate(
      Plan input, List<Expr> keys, List<List<Integer>> sets, List<AggregateCall> calls) {
    Plan.Aggregate finest = aggregate(input, keys, calls);
    return sets.isEmpty() ? finest : new Plan.GroupingSets(finest, sets);
  }

  /** The aggregation of a node that has one, in grouping sets or not. */
  public static Optional<Plan.Aggregate> aggregation(Plan node) {
    return node instanceof Plan.GroupingSets sets
        ? Optional.of(sets.finest())
        : node instanceof Plan.Aggregate plain ? Optional.of(plain) : Optional.empty();
  }

  /** A node's grouping sets; none for a plain aggregation. */
  public static List<List<Integer>> sets(Plan node) {
    return node instanceof Plan.GroupingSets sets ? sets.sets() : List.of();
  }

  /** A reference to a column by its position in a list, to which it is added if it is new. */
  public static <T> Expr slot(List<T> columns, T column, Type type) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return new Expr.ColumnRef(columns.indexOf(column), type);
  }

  /** Whether an INTEGER, such as the number of a grouping set, is one of some values. */
  public static Expr isAmong(Expr number, Collection<Integer> values) {
    return values.isEmpty()
        ? Expr.Literal.FALSE
        : new Expr.In(number, values.stream().map(Literals::integer).toList());
  }

  /** The expression {@code items[position]}, counting from 0. */
  public static Expr lookUp(Expr position, List<Integer> items, FunctionRegistry functions) {
    Expr fromOne = functions.bindScalar("+", List.of(position, Literals.integer(1)));
    return functions.bindScalar(
        "elt", concat(List.of(fromOne), items.stream().map(Literals::integer).toList()));
  }

  /** A value where a condition holds, and otherwise NULL. */
  public static Expr onlyIf(Expr condition, Expr value) {
    return condition.equals(Expr.Literal.TRUE)
        ? value
        : new Expr.Case(List.of(condition), List.of(value), new Expr.Literal(null, value.type()));
  }

  public static Expr shift(Expr expression, int distance) {
    return expression.renumber(index -> index + distance);
  }

  /** The expressions of a node itself. */
  public static List<Expr> expressions(Plan node) {
    List<Expr> expressions = new ArrayList<>();
    mapExpressions(
        node,
        expression -> {
          expressions.add(expression);
          return expression;
        });
    return expressions;
  }

  public static boolean isDeterministic(Plan plan) {
    return plan.walk().allMatch(Plans::hasDeterministicExpressions);
  }

  static boolean hasDeterministicExpressions(Plan node) {
    Stream<Expr> own =
        node instanceof Plan.Rows rows
            ? rows.rows().stream().flatMap(List::stream)
            : expressions(node).stream();
    return own.allMatch(Expr::isDeterministic);
  }

  /** A node with each of its own expressions replaced by one of the same type. */
  public static Plan mapExpressions(Plan node, UnaryOperator<Expr> change) {
    if (node instanceof Plan.Filter filter) {
      return new Plan.Filter(filter.input(), change.apply(filter.condition()));
    }
    if (node instanceof Plan.Project project) {
      return new Plan.Project(project.input(), map(project.expressions(), change), project.names());
    }
    if (node instanceof Plan.Aggregate aggregate) {
      return aggregate.over(aggregate.input(), change);
    }
    if (node instanceof Plan.GroupingSets sets) {
      return new Plan.GroupingSets(sets.finest().over(sets.input(), change), sets.sets());
    }
    if (node instanceof Plan.Join join) {
      return new Plan.Join(
          join.kind(),
          join.left(),
          join.right(),
          join.keys(),
          change.apply(join.condition()),
          join.leftFirst());
    }
    if (node instanceof Plan.Window window) {
      return new Plan.Window(
          window.input(),
          map(window.partition(), change),
          mapKeys(window.order(), change),
          window.calls().stream().map(call -> map(call, change)).toList(),
          window.names());
    }
    return node instanceof Plan.Sort sort
        ? new Plan.Sort(sort.input(), mapKeys(sort.keys(), change))
        : node;
  }

  public static List<Expr> map(List<Expr> expressions, UnaryOperator<Expr> change) {
    return expressions.stream().map(change).toList();
  }

  private static WindowCall map(WindowCall call, UnaryOperator<Expr> change) {
    return new WindowCall(
        call.call().map(change),
        call.unit(),
        map(call.start(), change),
        map(call.end(), change),
        call.ignoreNulls());
  }

  private static WindowCall.Edge map(WindowCall.Edge edge, UnaryOperator<Expr> change) {
    Expr value = edge.value();
    return value == null ? edge : WindowCall.Edge.at(change.apply(value));
  }

  private static List<SortKey> mapKeys(List<SortKey> keys, UnaryOperator<Expr> change) {
    return keys.stream().map(key -> key.map(change)).toList();
  }

  /** The input columns that any of the expressions reads. */
  public static BitSet read(List<Expr> expressions) {
    BitSet read = new BitSet();
    expressions.forEach(expression -> read.or(expression.references()));
    return read;
  }

  /** The nodes of an expression, itself first. */
  public static List<Expr> nodes(Expr expression) {
    List<Expr> nodes = new ArrayList<>(List.of(expression));
    for (int next = 0; next < nodes.size(); next++) {
      nodes.addAll(nodes.get(next).operands());
    }
    return nodes;
  }

  /** A rule applied to every node, inputs first. */
  public static Plan transformUp(Plan plan, UnaryOperator<Plan> rule) {
    return rule.apply(plan.mapInputs(input -> transformUp(input, rule)));
  }
}
