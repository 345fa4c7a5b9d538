package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.Simplifier;
import io.cuboid.planner.binding.CallResolver;
import io.cuboid.planner.cube.Cube;
import io.cuboid.planner.parser.Limits;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Comparison;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.function.FunctionRegistry;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The subqueries of one statement. Each is first a placeholder in its expression, whose operands
 * are the outer values that it reads; an {@link Extension} then joins it to the expression's input.
 */
public final class Subqueries {
  private static final String VALUE = "subquery value";
  private static final String EXISTS = "subquery exists";

  private final CallResolver binder;
  private final List<Plan> plans = new ArrayList<>();

  /** What a placeholder stands for. */
  record Use(boolean exists, Plan plan, List<Expr> outer) {}

  public Subqueries(CallResolver binder) {
    this.binder = binder;
  }

  public Expr value(Plan plan, List<Expr> outer) {
    return placeholder(VALUE, plan, outer, plan.types().get(0));
  }

  public Expr exists(Plan plan, List<Expr> outer) {
    return placeholder(EXISTS, plan, outer, Type.BOOLEAN);
  }

  private Expr placeholder(String function, Plan plan, List<Expr> outer, Type type) {
    // NOT IN reads its query twice, and so doubles it at each level of nesting.
    if (plan.walk().filter(Plan.Leaf.class::isInstance).count() > Limits.TABLES) {
      throw Limits.tooManyTables(SqlParserPos.ZERO);
    }
    plans.add(plan);
    return new Expr.Call(
        function, Plans.concat(List.of(Literals.bigint(plans.size() - 1L)), outer), type, false);
  }

  /** TRUE if the comparison holds for some row; otherwise NULL if it is NULL for some row. */
  public Expr any(List<Expr> values, Comparison comparison, Plan plan, List<Expr> outer) {
    List<Expr> columns = Plans.columns(plan);
    List<Expr> all = Plans.concat(outer, values);
    List<Expr> tests = new ArrayList<>();
    for (Expr value : values) {
      Expr inside =
          value instanceof Expr.Literal
              ? value
              : Outer.value(outer.size() + tests.size(), value.type());
      tests.add(binder.comparisons().compare(comparison, inside, columns.get(tests.size())));
    }
    Expr match = Expr.allOf(tests);
    if (values.size() > 1) {
      return either(
          exists(new Plan.Filter(plan, match), all),
          exists(new Plan.Filter(plan, new Expr.IsNull(match)), all));
    }
    Expr value = values.get(0);
    Expr found =
        comparison == Comparison.EQUAL
            ? exists(new Plan.Filter(plan, match), all)
            : holdsForAnExtreme((Expr.Compare) match, plan, outer, all);
    return either(found, meetsNull(value, plan, outer));
  }

  /** Whether a value and some row make a pair in which one is NULL. */
  private Expr meetsNull(Expr value, Plan plan, List<Expr> outer) {
    if (!plan.columns().get(0).nullable()) {
      return new Expr.And(List.of(new Expr.IsNull(value), exists(plan, outer)));
    }
    FunctionRegistry functions = binder.functions();
    Plan counts =
        Plans.aggregate(
            readsCube(plan) ? Plans.aggregate(plan, Plans.columns(plan), List.of()) : plan,
            List.of(),
            List.of(
                functions.bindAggregate("count", List.of()),
                functions.bindAggregate("count", Plans.columns(plan))));
    List<Expr> columns = Plans.columns(counts);
    Expr valueIsNull = Outer.value(outer.size(), Type.BOOLEAN);
    Expr rowsWithoutNull =
        new Expr.Case(List.of(valueIsNull), List.of(Literals.bigint(0)), columns.get(1));
    Expr meets = new Expr.Compare(Comparison.GREATER, columns.get(0), rowsWithoutNull);
    return value(
        Plans.project(counts, List.of(meets)),
        Plans.concat(outer, List.of(new Expr.IsNull(value))));
  }

  /** A plain count of a cube's rows means those of its first fact, so a subquery's is distinct. */
  static boolean readsCube(Plan plan) {
    return plan.walk()
        .anyMatch(node -> node instanceof Plan.Scan scan && scan.table() instanceof Cube);
  }

  private static Expr either(Expr found, Expr unknown) {
    return new Expr.Or(List.of(found, new Expr.And(List.of(unknown, Literals.UNKNOWN))));
  }

  /** A value is above some row if it is above the least, and so on; no pairs need be made. */
  private Expr holdsForAnExtreme(Expr.Compare match, Plan plan, List<Expr> outer, List<Expr> all) {
    List<Expr> tests = new ArrayList<>();
    for (String extreme : List.of("min", "max")) {
      if (match.comparison().holds(extreme.equals("min") ? 1 : -1)) {
        Plan aggregate =
            Plans.aggregate(
                plan,
                List.of(),
                List.of(binder.functions().bindAggregate(extreme, List.of(match.right()))));
        Expr test =
            new Expr.Compare(
                match.comparison(), Outer.replace(match.left(), all::get), value(aggregate, outer));
        tests.add(new Expr.Compare(Comparison.NOT_DISTINCT, test, Expr.Literal.TRUE));
      }
    }
    return tests.size() == 1 ? tests.get(0) : new Expr.Or(tests);
  }

  Optional<Use> use(Expr expression) {
    int exists = Placeholders.number(EXISTS, expression);
    int number = Math.max(exists, Placeholders.number(VALUE, expression));
    List<Expr> operands = expression.operands();
    return number < 0
        ? Optional.empty()
        : Optional.of(
            new Use(exists >= 0, plans.get(number), operands.subList(1, operands.size())));
  }

  boolean occurIn(Expr expression) {
    return !plans.isEmpty()
        && Plans.nodes(expression).stream().anyMatch(node -> use(node).isPresent());
  }

  public Extension extend(Plan input) {
    return new Extension(this, binder, input);
  }

  /** The rows of the input that pass a condition. Its plain conjuncts go first. */
  public Plan filter(Plan input, Expr condition) {
    if (!occurIn(condition)) {
      return new Plan.Filter(input, condition);
    }
    List<Expr> conjuncts = new Simplifier(binder.folding()).conjuncts(condition);
    Extension extension =
        extend(
            Plans.filter(
                input, conjuncts.stream().filter(conjunct -> !occurIn(conjunct)).toList()));
    conjuncts.stream().filter(this::occurIn).forEach(extension::filter);
    return Plans.project(extension.plan(), Plans.columns(input));
  }

  /**
   * A join whose condition may hold subqueries. Those of an outer join may read only one side each.
   */
  public Plan join(Plan.Join.Kind kind, Plan left, Plan right, Expr condition) {
    if (kind == Plan.Join.Kind.INNER) {
      return filter(Plans.join(kind, left, right, List.of()), condition);
    }
    if (!occurIn(condition)) {
      return Plans.join(kind, left, right, List.of(condition));
    }
    int width = Plans.width(left);
    // The right side's columns wait at negative positions until the left has all of its own.
    Extension wideLeft = extend(left);
    Extension wideRight = extend(right);
    Expr parked = onEitherSide(condition, width, wideLeft, wideRight);
    int wide = Plans.width(wideLeft.plan());
    Plan join =
        Plans.join(
            kind,
            wideLeft.plan(),
            wideRight.plan(),
            List.of(parked.renumber(index -> index < 0 ? wide + ~index : index)));
    boolean leftOnly = !kind.showsRight();
    return Plans.project(
        join,
        Plans.concat(
            Plans.columns(left), leftOnly ? List.of() : Plans.references(right.types(), wide)));
  }

  private Expr onEitherSide(Expr expression, int width, Extension left, Extension right) {
    BitSet read = expression.references();
    if (read.length() <= width && !read.isEmpty()) {
      return left.resolve(expression);
    }
    if (read.isEmpty() || read.nextSetBit(0) >= width) {
      return right.resolve(Plans.shift(expression, -width)).renumber(index -> ~index);
    }
    if (use(expression).isPresent()) {
      throw SqlState.NOT_SUPPORTED.error(
          "A subquery in the ON of an outer, SEMI or ANTI join may read only one side of that join");
    }
    return expression.mapOperands(operand -> onEitherSide(operand, width, left, right));
  }
}
