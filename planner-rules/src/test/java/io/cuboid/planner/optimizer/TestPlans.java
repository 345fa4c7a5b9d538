package io.cuboid.planner.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.planner.algebra.ConstantFolder;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.Simplifier;
import io.cuboid.planner.explain.PlanPrinter;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Builds small plans over tables that have statistics but no rows, and compares them as text. */
final class TestPlans {
  static final Plan BIG = table("big", 1_000_000);
  static final Plan MID = table("mid", 10_000);
  static final Plan SMALL = table("small", 100);

  /** It folds no constant, since that takes the engine. */
  static final Simplifier SIMPLIFIER =
      new Simplifier(
          new ConstantFolder(
              expression -> {
                throw SqlState.NOT_SUPPORTED.error("No engine");
              }));

  static final Expr RANDOM = new Expr.Call("random", List.of(), Type.INTEGER, false);

  private TestPlans() {}

  /** Its columns are a key, a kind of 100 values and an amount, each with the table's initial. */
  record Sized(String qualifiedName, long rows) implements Table {
    @Override
    public List<Column> columns() {
      char initial = qualifiedName.charAt(0);
      return List.of(
          new Column(initial + "_id", Type.INTEGER, false),
          new Column(initial + "_kind", Type.INTEGER),
          new Column(initial + "_amount", Type.INTEGER));
    }

    @Override
    public OptionalLong estimatedRows() {
      return OptionalLong.of(rows);
    }

    @Override
    public OptionalLong estimatedDistinctValues(int field) {
      return field == 2 ? OptionalLong.empty() : OptionalLong.of(field == 0 ? rows : 100);
    }

    @Override
    public Optional<Bounds> estimatedBounds(int field) {
      return field == 2 ? Optional.empty() : Optional.of(new Bounds(1L, field == 0 ? rows : 100));
    }
  }

  private static Plan table(String name, long rows) {
    return new Plan.Scan(new Sized(name, rows), Hints.NONE);
  }

  static Expr column(int index) {
    return new Expr.ColumnRef(index, Type.INTEGER);
  }

  static Expr equal(Expr left, Expr right) {
    return new Expr.Compare(Comparison.EQUAL, left, right);
  }

  /** That a column has a value. */
  static Expr is(int column, int value) {
    return equal(column(column), Literals.integer(value));
  }

  static Expr compare(int column, Comparison comparison, int value) {
    return new Expr.Compare(comparison, column(column), Literals.integer(value));
  }

  /** That two columns are equal. */
  static Expr on(int left, int right) {
    return equal(column(left), column(right));
  }

  /** A call of a function that may fail, and of which nothing else is known. */
  static Expr f(Expr operand) {
    return new Expr.Call("f", List.of(operand), Type.INTEGER, true);
  }

  /** A call of a function with some properties. */
  static Expr g(Expr operand, FunctionMetadata.Property... properties) {
    return new Expr.Call(FunctionMetadata.of("g", properties), List.of(operand), Type.INTEGER);
  }

  static AggregateCall count(Expr... arguments) {
    return new AggregateCall(FunctionMetadata.COUNT, List.of(arguments), Type.INTEGER);
  }

  static Plan filter(Plan input, Expr... conditions) {
    return Plans.filter(input, List.of(conditions));
  }

  static Plan project(Plan input, Expr... values) {
    return Plans.project(input, List.of(values));
  }

  static Plan join(Plan.Join.Kind kind, Plan left, Plan right, Expr... conditions) {
    return Plans.join(kind, left, right, List.of(conditions));
  }

  static Plan groupBy(Plan input, Expr key, AggregateCall... calls) {
    return Plans.aggregate(input, List.of(key), List.of(calls));
  }

  static String text(Plan plan) {
    return String.join("\n", PlanPrinter.lines(plan));
  }

  static void assertRewrites(Rule rule, Plan before, String after) {
    Plan rewritten = rule.apply(before);
    assertThat(text(rewritten)).isEqualTo(after.strip());
    assertThat(rewritten.types()).isEqualTo(before.types());
  }

  static void assertKeeps(Rule rule, Plan plan) {
    assertThat(rule.apply(plan)).isEqualTo(plan);
  }
}
