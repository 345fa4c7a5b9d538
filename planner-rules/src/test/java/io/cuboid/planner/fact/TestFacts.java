package io.cuboid.planner.fact;

import io.cuboid.planner.explain.PlanPrinter;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.FunctionMetadata;
import io.cuboid.spi.expr.FunctionMetadata.Property;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Hints;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.plan.Table;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;

/** A small star schema without rows, and the expressions that tests build over it. */
public final class TestFacts {
  public static final Plan.Scan SALES =
      scan("sales", new Column("day", Type.DATE), number("store"), number("amount"));
  public static final Plan.Scan STORES =
      scan("stores", number("store_id"), number("region"), number("area"));
  public static final Plan.Scan REGIONS = scan("regions", number("region_id"), number("people"));
  public static final Fact FACT = Fact.of(SALES);

  public static final Expr DAY = FACT.columns().get(0);
  public static final Expr STORE = FACT.columns().get(1);
  public static final Expr AMOUNT = FACT.columns().get(2);

  /** Gives every call its first argument's type, or BIGINT for a count. */
  public static final FunctionRegistry FUNCTIONS =
      new FunctionRegistry() {
        @Override
        public Set<String> scalarNames() {
          return Set.of();
        }

        @Override
        public Set<String> aggregateNames() {
          return Set.of();
        }

        @Override
        public Set<String> sessionNames() {
          return Set.of();
        }

        @Override
        public Set<String> windowNames() {
          return Set.of();
        }

        @Override
        public Expr bindScalar(String name, List<Expr> arguments) {
          return new Expr.Call(name, arguments, arguments.get(0).type(), true);
        }

        @Override
        public AggregateCall bindAggregate(String name, List<Expr> arguments) {
          FunctionMetadata function =
              switch (name) {
                case "count" -> FunctionMetadata.COUNT;
                case "sum" -> FunctionMetadata.of(name, Property.ADDITIVE);
                case "max" ->
                    FunctionMetadata.of(name, Property.IGNORES_DUPLICATES, Property.SELF_MERGING);
                default -> FunctionMetadata.of(name);
              };
          return new AggregateCall(
              function, arguments, name.endsWith("count") ? Type.BIGINT : arguments.get(0).type());
        }
      };

  private TestFacts() {}

  private record Named(String qualifiedName, List<Column> columns) implements Table {}

  public static Table table(String name, List<Column> columns) {
    return new Named(name, columns);
  }

  private static Plan.Scan scan(String name, Column... columns) {
    return new Plan.Scan(table(name, List.of(columns)), Hints.NONE);
  }

  private static Column number(String name) {
    return new Column(name, Type.BIGINT);
  }

  /** A BIGINT column. */
  public static Expr column(int index) {
    return new Expr.ColumnRef(index, Type.BIGINT);
  }

  public static AggregateCall aggregate(String function, Expr... arguments) {
    return FUNCTIONS.bindAggregate(function, List.of(arguments));
  }

  public static Expr call(String function, Expr argument) {
    return new Expr.Call(function, List.of(argument), Type.BIGINT, true);
  }

  public static Expr truncated(String grain) {
    return new Expr.Call(
        "date_trunc", List.of(new Expr.Literal(grain, Type.VARCHAR), DAY), Type.DATE, true);
  }

  public static Expr compare(Expr day, Comparison comparison, String date) {
    return new Expr.Compare(comparison, day, new Expr.Literal(LocalDate.parse(date), Type.DATE));
  }

  public static Expr equal(Expr left, Expr right) {
    return new Expr.Compare(Comparison.EQUAL, left, right);
  }

  /** Sales, joined to stores (columns 3 to 5) and through those to regions (6 and 7). */
  public static StarJoin snowflake(Plan.Join.Kind kind) {
    return new StarJoin(
        3,
        List.of(
            new StarJoin.Link(kind, STORES, List.of(equal(STORE, column(3)))),
            new StarJoin.Link(kind, REGIONS, List.of(equal(column(4), column(6))))),
        List.of());
  }

  public static String text(Plan plan) {
    return String.join("\n", PlanPrinter.lines(plan)) + "\n";
  }
}
