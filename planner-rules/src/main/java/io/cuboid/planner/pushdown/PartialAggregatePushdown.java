package io.cuboid.planner.pushdown;

import io.cuboid.planner.explain.ExprPrinter;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.PushdownResult;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves a partial aggregation down through filters, projections and joins, into the source whose
 * columns it aggregates. The source groups by every column that those nodes read. They treat all
 * rows of such a group alike, so one row of partial results can replace them.
 *
 * @param needed the values that the nodes above the partial aggregation read
 * @param calls the partial aggregates; both are over the columns of the current node
 */
public record PartialAggregatePushdown(List<Expr> needed, List<AggregateCall> calls) {
  /** Places a partial aggregation in a plan, giving a column for each needed value and call. */
  public interface Placement {
    Optional<Plan> place(PartialAggregatePushdown partial, Plan plan);
  }

  /** The first of two stages, over the aggregation's input. */
  public static PartialAggregatePushdown of(TwoStageAggregation stages) {
    return new PartialAggregatePushdown(stages.partialKeys(), stages.partials());
  }

  /**
   * The rows that {@link TwoStageAggregation#finish} takes, if a source computes the partial
   * results.
   */
  static Optional<Plan> below(Plan input, TwoStageAggregation stages) {
    return of(stages).into(input);
  }

  /** A plan with one column for each needed value, and then one for each call. */
  private Optional<Plan> into(Plan plan) {
    if (!isSmall()) {
      return Optional.empty();
    }
    Optional<ProjectedFetch> projected = ProjectedFetch.of(plan);
    if (projected.isPresent()) {
      return map(projected.get()::inline).intoSource(projected.get());
    } else if (plan instanceof Plan.Project project) {
      return throughProject(project, PartialAggregatePushdown::into);
    } else if (plan instanceof Plan.Filter filter && filter.condition().isDeterministic()) {
      return throughFilter(filter);
    } else if (plan instanceof Plan.Join join) {
      Placement inSource = PartialAggregatePushdown::into;
      return throughJoin(join, true, inSource).or(() -> throughJoin(join, false, inSource));
    }
    return Optional.empty();
  }

  private boolean isSmall() {
    return ProjectedFetch.isSmall(needed)
        && calls.stream().allMatch(call -> ProjectedFetch.isSmall(call.expressions().toList()));
  }

  /** Goes below a projection, where {@code next} takes over. */
  public Optional<Plan> throughProject(Plan.Project project, Placement next) {
    return isSmall() && project.expressions().stream().allMatch(Expr::isDeterministic)
        ? next.place(map(value -> value.substitute(project.expressions()::get)), project.input())
        : Optional.empty();
  }

  /** Groups by the needed values themselves or, if the source cannot, by the columns they read. */
  private Optional<Plan> intoSource(ProjectedFetch projected) {
    List<Expr> values =
        needed.stream().filter(value -> !value.references().isEmpty()).distinct().toList();
    List<Expr> columns = parts(values.stream(), Expr.ColumnRef.class::isInstance);
    return grouped(projected, values).or(() -> grouped(projected, columns));
  }

  private Optional<Plan> grouped(ProjectedFetch projected, List<Expr> keys) {
    if (keys.isEmpty()) {
      // Without keys an aggregate makes one row of none, which could bring a group into being.
      return Optional.empty();
    }
    Plan partial =
        new Plan.Aggregate(projected.accepted(), keys, calls, names(keys, projected.accepted()));
    return projected.source().offer(partial) instanceof PushdownResult.Exact exact
        ? Optional.of(
            output(
                projected.fetchOf(partial, exact.handle()),
                value -> over(keys, value),
                keys.size()))
        : Optional.empty();
  }

  private Optional<Plan> throughFilter(Plan.Filter filter) {
    // The condition's columns, since a source that declined it cannot group by it either.
    List<Expr> columns = parts(Stream.of(filter.condition()), Expr.ColumnRef.class::isInstance);
    // Expressions wait above the filter, which may be what keeps them from failing.
    List<Expr> kept =
        parts(Stream.concat(columns.stream(), needed.stream()), Expr.ColumnRef.class::isInstance);
    return new PartialAggregatePushdown(kept, calls)
        .into(filter.input())
        .map(rows -> new Plan.Filter(rows, over(kept, filter.condition())))
        .map(rows -> output(rows, value -> over(kept, value), kept.size()));
  }

  /** Goes to one side of a join, where {@code next} takes over. */
  public Optional<Plan> throughJoin(Plan.Join join, boolean onLeft, Placement next) {
    int leftWidth = join.left().columns().size();
    Predicate<Expr> ofSide =
        value -> {
          BitSet columns = value.references();
          return onLeft ? columns.length() <= leftWidth : columns.previousSetBit(leftWidth - 1) < 0;
        };
    // A NULL-padded row does not come from the source, so no partial result would count it.
    boolean padded =
        onLeft ? join.kind().padsLeft() : join.kind().padsRight() || !join.kind().showsRight();
    if (padded
        || !join.condition().isDeterministic()
        || !calls.stream().flatMap(AggregateCall::expressions).allMatch(ofSide)) {
      return Optional.empty();
    }
    int start = onLeft ? 0 : leftWidth;
    List<Expr> keys =
        join.keys().stream()
            .map(key -> onLeft ? key.left() : key.right().renumber(at -> at + start))
            .toList();
    List<Expr> kept =
        parts(
            Stream.of(keys, needed, List.of(join.condition())).flatMap(List::stream),
            value -> value instanceof Expr.ColumnRef && ofSide.test(value));

    // Where each former column stands in the new join.
    int width = kept.size() + calls.size();
    UnaryOperator<Expr> moved =
        value ->
            value.renumber(
                at -> {
                  int position = indexOfColumn(kept, at);
                  if (position >= 0) {
                    return start + position;
                  }
                  return onLeft ? at - leftWidth + width : at;
                });
    List<Plan.Join.Key> newKeys = new ArrayList<>();
    for (Plan.Join.Key key : join.keys()) {
      Expr own = over(kept, keys.get(newKeys.size()));
      newKeys.add(
          new Plan.Join.Key(
              onLeft ? own : key.left(), onLeft ? key.right() : own, key.nullsMatch()));
    }
    PartialAggregatePushdown below =
        new PartialAggregatePushdown(kept, calls).map(value -> value.renumber(at -> at - start));
    return next.place(below, onLeft ? join.left() : join.right())
        .map(
            side ->
                new Plan.Join(
                    join.kind(),
                    onLeft ? side : join.left(),
                    onLeft ? join.right() : side,
                    newKeys,
                    moved.apply(join.condition())))
        .map(rows -> output(rows, moved, start + kept.size()));
  }

  private PartialAggregatePushdown map(UnaryOperator<Expr> change) {
    return new PartialAggregatePushdown(
        needed.stream().map(change).toList(),
        calls.stream().map(call -> call.map(change)).toList());
  }

  /** The needed values, rewritten over {@code rows}, and then the partial results. */
  private Plan output(Plan rows, UnaryOperator<Expr> rewrite, int firstPartial) {
    List<Expr> values = new ArrayList<>(needed.stream().map(rewrite).toList());
    List<String> names = names(values, rows);
    values.addAll(Expr.columnsOf(rows.types()).subList(firstPartial, firstPartial + calls.size()));
    return new Plan.Project(rows, values, names);
  }

  private List<String> names(List<Expr> keys, Plan input) {
    return Stream.concat(
            keys.stream().map(key -> ExprPrinter.of(key, input.columns())),
            IntStream.rangeClosed(1, calls.size()).mapToObj(number -> "partial" + number))
        .toList();
  }

  /** The distinct pieces of some expressions that pass a test. */
  private static List<Expr> parts(Stream<Expr> values, Predicate<Expr> test) {
    return values.flatMap(Expr::walk).filter(test).distinct().toList();
  }

  /** An expression over rows that hold the values {@code available}, in that order. */
  private static Expr over(List<Expr> available, Expr value) {
    int at = available.indexOf(value);
    return at >= 0
        ? new Expr.ColumnRef(at, value.type())
        : value.mapOperands(operand -> over(available, operand));
  }

  private static int indexOfColumn(List<Expr> columns, int index) {
    return columns.stream()
        .map(column -> ((Expr.ColumnRef) column).index())
        .toList()
        .indexOf(index);
  }
}
