package io.cuboid.planner.analysis;

import io.cuboid.spi.plan.AggregateCall;
import io.cuboid.spi.plan.Comparison;
import io.cuboid.spi.plan.Expr;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.SortKey;
import io.cuboid.spi.plan.WindowCall;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds where a plan orders a column as text although its table knows it for amounts or dates. */
public final class TextOrder {
  private static final Set<String> EXTREMES = Set.of("min", "max");
  private static final Set<Comparison> EQUALITIES =
      Set.of(Comparison.EQUAL, Comparison.NOT_EQUAL, Comparison.NOT_DISTINCT);

  private TextOrder() {}

  /** The table's reason against the first such column. */
  public static Optional<String> objection(Plan plan) {
    if (!hasSuchColumn(plan)) {
      return Optional.empty();
    }
    return plan.walk()
        .flatMap(node -> ordered(node).flatMap(value -> reasons(node, value)))
        .findFirst();
  }

  private static boolean hasSuchColumn(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? scan.fields().stream().anyMatch(field -> scan.table().whyUnordered(field).isPresent())
        : plan.inputs().stream().anyMatch(TextOrder::hasSuchColumn);
  }

  private static Stream<Expr> ordered(Plan node) {
    if (node instanceof Plan.Sort sort) {
      return values(sort.keys());
    } else if (node instanceof Plan.Filter filter) {
      return compared(filter.condition());
    } else if (node instanceof Plan.Join join) {
      return compared(join.condition());
    } else if (node instanceof Plan.Project project) {
      return project.expressions().stream().flatMap(TextOrder::compared);
    } else if (node instanceof Plan.GroupingSets sets) {
      return ordered(sets.finest());
    } else if (node instanceof Plan.Aggregate aggregate) {
      return Stream.concat(
          aggregate.expressions().flatMap(TextOrder::compared),
          aggregate.calls().stream().flatMap(TextOrder::ordered));
    } else if (node instanceof Plan.Window window) {
      return Stream.concat(
          values(window.order()),
          window.calls().stream().map(WindowCall::call).flatMap(TextOrder::ordered));
    }
    return Stream.empty();
  }

  private static Stream<Expr> ordered(AggregateCall call) {
    return EXTREMES.contains(call.function()) ? call.arguments().stream() : values(call.order());
  }

  private static Stream<Expr> values(List<SortKey> keys) {
    return keys.stream().map(SortKey::value);
  }

  private static Stream<Expr> compared(Expr expression) {
    return expression
        .walk()
        .filter(
            each ->
                each instanceof Expr.Compare compare && !EQUALITIES.contains(compare.comparison()))
        .flatMap(each -> each.operands().stream());
  }

  /** For an expression of a node that is just a column of its inputs. */
  private static Stream<String> reasons(Plan node, Expr value) {
    return value instanceof Expr.ColumnRef column ? ofInput(node, column.index()) : Stream.empty();
  }

  private static Stream<String> ofInput(Plan node, int index) {
    for (Plan input : node.inputs()) {
      int width = input.columns().size();
      if (index < width) {
        return ofOutput(input, index);
      }
      index -= width;
    }
    return Stream.empty();
  }

  private static Stream<String> ofOutput(Plan node, int index) {
    if (node instanceof Plan.Scan scan) {
      return scan.table().whyUnordered(scan.fields().get(index)).stream();
    } else if (node instanceof Plan.Project project) {
      return reasons(node, project.expressions().get(index));
    } else if (node instanceof Plan.Aggregate || node instanceof Plan.GroupingSets) {
      // What is grouped by is a category, such as a size, and may be listed in any order.
      return Stream.empty();
    } else if (node instanceof Plan.UnionAll) {
      return node.inputs().stream().flatMap(input -> ofOutput(input, index));
    }
    return ofInput(node, index);
  }
}
