package io.cuboid.planner;

import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.MistypedColumn;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds where a plan compares or stores a column as text although its table knows it for amounts or
 * dates, and the answer may be wrong for it.
 */
public final class MistypedColumnCheck {
  private static final Set<String> EXTREMES = Set.of("min", "max", "least", "greatest");
  private static final Set<String> BY_EXTREME = Set.of("arg_min", "arg_max");

  /** Functions whose result is one of their arguments, or as good as. */
  private static final Set<String> PASSING = Set.of("coalesce", "nullif", "trim", "ltrim", "rtrim");

  private static final Set<Comparison> EQUALITIES =
      Set.of(Comparison.EQUAL, Comparison.NOT_EQUAL, Comparison.NOT_DISTINCT);

  private MistypedColumnCheck() {}

  /** The table's reason against the first such column. */
  public static Optional<String> objection(Plan plan) {
    if (!hasSuchColumn(plan)) {
      return Optional.empty();
    }
    return plan.walk()
        .flatMap(MistypedColumnCheck::misused)
        .map(MistypedColumn::message)
        .findFirst();
  }

  /** The same for the plan's result, since a stored column no longer knows what it held. */
  public static Optional<String> objectionToStoring(Plan plan) {
    if (!hasSuchColumn(plan)) {
      return Optional.empty();
    }
    return IntStream.range(0, plan.columns().size())
        .boxed()
        .flatMap(index -> ofOutput(plan, index))
        .filter(reason -> !reason.labels())
        .map(MistypedColumn::message)
        .findFirst();
  }

  private static boolean hasSuchColumn(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? scan.fields().stream().anyMatch(field -> scan.table().mistypedColumn(field).isPresent())
        : plan.inputs().stream().anyMatch(MistypedColumnCheck::hasSuchColumn);
  }

  private static Stream<MistypedColumn> misused(Plan node) {
    if (node instanceof Plan.Sort sort) {
      return ordered(node, values(sort.keys()));
    } else if (node instanceof Plan.Filter filter) {
      return compared(node, filter.condition());
    } else if (node instanceof Plan.Join join) {
      return Stream.concat(
          compared(node, join.condition()),
          join.keys().stream().flatMap(key -> matched(join, key)));
    } else if (node instanceof Plan.Project project) {
      return project.expressions().stream().flatMap(each -> compared(node, each));
    } else if (node instanceof Plan.GroupingSets sets) {
      return misused(sets.finest());
    } else if (node instanceof Plan.Aggregate aggregate) {
      return Stream.concat(
          aggregate.expressions().flatMap(each -> compared(node, each)),
          ordered(node, aggregate.calls().stream().flatMap(MistypedColumnCheck::orderOf)));
    } else if (node instanceof Plan.Window window) {
      return ordered(
          node,
          Stream.concat(
              values(window.order()),
              window.calls().stream().map(WindowCall::call).flatMap(MistypedColumnCheck::orderOf)));
    }
    return Stream.empty();
  }

  private static Stream<Expr> orderOf(AggregateCall call) {
    if (BY_EXTREME.contains(call.function())) {
      return call.arguments().stream().skip(1);
    }
    return EXTREMES.contains(call.function()) ? call.arguments().stream() : values(call.order());
  }

  private static Stream<Expr> values(List<SortKey> keys) {
    return keys.stream().map(SortKey::value);
  }

  private static Stream<MistypedColumn> ordered(Plan node, Stream<Expr> values) {
    return values.flatMap(value -> reasons(node, value));
  }

  private static Stream<MistypedColumn> compared(Plan node, Expr expression) {
    return expression.walk().flatMap(each -> comparedBy(node, each));
  }

  private static Stream<MistypedColumn> comparedBy(Plan node, Expr step) {
    if (step instanceof Expr.In in) {
      return in.values().stream().flatMap(value -> equated(node, in.operand(), value));
    } else if (step instanceof Expr.Compare compare && EQUALITIES.contains(compare.comparison())) {
      return Stream.concat(
          equated(node, compare.left(), compare.right()),
          equated(node, compare.right(), compare.left()));
    }
    boolean orders =
        step instanceof Expr.Compare
            || (step instanceof Expr.Call call && EXTREMES.contains(call.function()));
    return orders ? ordered(node, step.operands().stream()) : Stream.empty();
  }

  private static Stream<MistypedColumn> matched(Plan.Join join, Plan.Join.Key key) {
    int width = join.left().columns().size();
    return comparedBy(
        join,
        new Expr.Compare(
            Comparison.EQUAL, key.left(), key.right().renumber(index -> index + width)));
  }

  /** Equal text means equal dates only where both sides spell them alike. */
  private static Stream<MistypedColumn> equated(Plan node, Expr value, Expr other) {
    return reasons(node, value)
        .filter(
            reason ->
                other instanceof Expr.Literal literal
                    ? literal.value() instanceof String text && reason.spellsOtherwise().test(text)
                    : reason.dates()
                        && reasons(node, other)
                            .noneMatch(each -> each.message().equals(reason.message())));
  }

  /** For an expression of a node that hands on a column of its inputs. */
  private static Stream<MistypedColumn> reasons(Plan node, Expr value) {
    if (!value.type().equals(Type.VARCHAR)) {
      return Stream.empty();
    } else if (value instanceof Expr.ColumnRef column) {
      return ofInput(node, column.index());
    }
    boolean passes =
        value instanceof Expr.Case
            || (value instanceof Expr.Call call && PASSING.contains(call.function()));
    return passes ? ordered(node, value.operands().stream()) : Stream.empty();
  }

  /** Of the aggregates that give text, all but one pick a value of their first argument. */
  private static Stream<MistypedColumn> reasons(Plan node, AggregateCall call) {
    boolean picks = call.type().equals(Type.VARCHAR) && !call.function().equals("string_agg");
    return picks ? ordered(node, call.arguments().stream().limit(1)) : Stream.empty();
  }

  private static Stream<MistypedColumn> ofInput(Plan node, int index) {
    for (Plan input : node.inputs()) {
      int width = input.columns().size();
      if (index < width) {
        return ofOutput(input, index);
      }
      index -= width;
    }
    return Stream.empty();
  }

  private static Stream<MistypedColumn> ofOutput(Plan node, int index) {
    if (node instanceof Plan.Scan scan) {
      return scan.table().mistypedColumn(scan.fields().get(index)).stream();
    } else if (node instanceof Plan.Project project) {
      return reasons(node, project.expressions().get(index));
    } else if (node instanceof Plan.GroupingSets sets) {
      return index < sets.finest().columns().size()
          ? ofOutput(sets.finest(), index)
          : Stream.empty();
    } else if (node instanceof Plan.Aggregate aggregate) {
      int keys = aggregate.keys().size();
      return index < keys
          ? reasons(node, aggregate.keys().get(index)).filter(reason -> !reason.labels())
          : reasons(node, aggregate.calls().get(index - keys));
    } else if (node instanceof Plan.Window window && index >= window.input().columns().size()) {
      return reasons(node, window.calls().get(index - window.input().columns().size()).call());
    } else if (node instanceof Plan.UnionAll) {
      return node.inputs().stream().flatMap(input -> ofOutput(input, index));
    }
    return ofInput(node, index);
  }
}
