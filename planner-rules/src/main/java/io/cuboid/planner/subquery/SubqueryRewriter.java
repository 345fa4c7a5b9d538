package io.cuboid.planner.subquery;

import io.cuboid.planner.algebra.Comparisons;
import io.cuboid.planner.algebra.ConstantFolder;
import io.cuboid.planner.algebra.Literals;
import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.algebra.Simplifier;
import io.cuboid.planner.catalog.CubeTable;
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
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Replaces each {@link Subquery} of a plan by a join. ANY is first spelt out in scalar and EXISTS
 * subqueries, and a {@link SubqueryJoiner} then joins those to the input of their expression.
 */
public record SubqueryRewriter(FunctionRegistry functions, ConstantFolder folding) {
  public Plan apply(Plan plan) {
    return RepeatedReads.share(rewrite(plan));
  }

  private Plan rewrite(Plan plan) {
    Plan written = plan.mapInputs(this::rewrite);
    if (Plans.expressions(written).stream().noneMatch(Subquery::isIn)) {
      return written;
    }
    Plan node = Plans.mapExpressions(written, this::withoutAny);
    if (node instanceof Plan.Filter filter) {
      return filter(filter.input(), filter.condition());
    }
    if (node instanceof Plan.Join join) {
      return join(join.kind(), join.left(), join.right(), join.condition());
    }
    Plan input = node.inputs().get(0);
    SubqueryJoiner joiner = new SubqueryJoiner(functions, input);
    Plan joined = Plans.mapExpressions(node, joiner::resolve).mapInputs(unused -> joiner.plan());
    if (!(node instanceof Plan.Window)) {
      return joined;
    }
    // A window hands on its input's columns, and so the subqueries' too.
    List<Expr> columns = new ArrayList<>(Plans.columns(joined));
    columns.subList(Plans.width(input), Plans.width(joiner.plan())).clear();
    return Plans.project(joined, columns);
  }

  private Expr withoutAny(Expr expression) {
    Expr node = expression.mapOperands(this::withoutAny);
    if (!(node instanceof Subquery subquery)) {
      return node;
    }
    Plan plan = rewrite(subquery.plan());
    // NOT IN reads its query twice, and so doubles it at each level of nesting.
    if (plan.walk().filter(Plan.Leaf.class::isInstance).count() > Limits.TABLES) {
      throw Limits.tooManyTables(SqlParserPos.ZERO);
    }
    return subquery.kind() == Subquery.Kind.ANY
        ? any(subquery.compared(), subquery.comparison(), plan, subquery.outer())
        : subquery.withPlan(plan);
  }

  /** TRUE if the comparison holds for some row; otherwise NULL if it is NULL for some row. */
  private Expr any(List<Expr> values, Comparison comparison, Plan plan, List<Expr> outer) {
    List<Expr> columns = Plans.columns(plan);
    List<Expr> all = Plans.concat(outer, values);
    List<Expr> tests = new ArrayList<>();
    for (Expr value : values) {
      Expr inside =
          value instanceof Expr.Literal
              ? value
              : new OuterReference(outer.size() + tests.size(), value.type());
      tests.add(new Comparisons(folding).compare(comparison, inside, columns.get(tests.size())));
    }
    Expr match = Expr.allOf(tests);
    if (values.size() > 1) {
      return either(
          Subquery.exists(new Plan.Filter(plan, match), all),
          Subquery.exists(new Plan.Filter(plan, new Expr.IsNull(match)), all));
    }
    Expr value = values.get(0);
    Expr found =
        comparison == Comparison.EQUAL
            ? Subquery.exists(new Plan.Filter(plan, match), all)
            : holdsForAnExtreme((Expr.Compare) match, plan, outer, all);
    return either(found, meetsNull(value, plan, outer));
  }

  /** Whether a value and some row make a pair in which one is NULL. */
  private Expr meetsNull(Expr value, Plan plan, List<Expr> outer) {
    if (!plan.columns().get(0).nullable()) {
      return new Expr.And(List.of(new Expr.IsNull(value), Subquery.exists(plan, outer)));
    }

    // A plain count of a cube's rows means those of its first fact, so these are distinct.
    Plan counts =
        Plans.aggregate(
            CubeTable.isReadBy(plan) ? Plans.aggregate(plan, Plans.columns(plan), List.of()) : plan,
            List.of(),
            List.of(
                functions.bindAggregate("count", List.of()),
                functions.bindAggregate("count", Plans.columns(plan))));
    List<Expr> columns = Plans.columns(counts);
    Expr valueIsNull = new OuterReference(outer.size(), Type.BOOLEAN);
    Expr rowsWithoutNull =
        new Expr.Case(List.of(valueIsNull), List.of(Literals.bigint(0)), columns.get(1));
    Expr meets = new Expr.Compare(Comparison.GREATER, columns.get(0), rowsWithoutNull);
    return Subquery.scalar(
        Plans.project(counts, List.of(meets)),
        Plans.concat(outer, List.of(new Expr.IsNull(value))));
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
                plan, List.of(), List.of(functions.bindAggregate(extreme, List.of(match.right()))));
        Expr test =
            new Expr.Compare(
                match.comparison(),
                OuterReference.replace(match.left(), all::get),
                Subquery.scalar(aggregate, outer));
        tests.add(new Expr.Compare(Comparison.NOT_DISTINCT, test, Expr.Literal.TRUE));
      }
    }
    return tests.size() == 1 ? tests.get(0) : new Expr.Or(tests);
  }

  /** The rows of the input that pass a condition. Its plain conjuncts go first. */
  private Plan filter(Plan input, Expr condition) {
    List<Expr> conjuncts = new Simplifier(folding).conjuncts(condition);
    SubqueryJoiner joiner =
        new SubqueryJoiner(
            functions,
            Plans.filter(
                input, conjuncts.stream().filter(conjunct -> !Subquery.isIn(conjunct)).toList()));
    conjuncts.stream().filter(Subquery::isIn).forEach(joiner::filter);
    return Plans.project(joiner.plan(), Plans.columns(input));
  }

  /** An outer, SEMI or ANTI join, each of whose subqueries may read only one side. */
  private Plan join(Plan.Join.Kind kind, Plan left, Plan right, Expr condition) {
    int width = Plans.width(left);
    // The right side's columns wait at negative positions until the left has all of its own.
    SubqueryJoiner wideLeft = new SubqueryJoiner(functions, left);
    SubqueryJoiner wideRight = new SubqueryJoiner(functions, right);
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

  private Expr onEitherSide(Expr expression, int width, SubqueryJoiner left, SubqueryJoiner right) {
    BitSet read = expression.references();
    if (read.length() <= width && !read.isEmpty()) {
      return left.resolve(expression);
    }
    if (read.isEmpty() || read.nextSetBit(0) >= width) {
      return right.resolve(Plans.shift(expression, -width)).renumber(index -> ~index);
    }
    if (expression instanceof Subquery) {
      throw SqlState.NOT_SUPPORTED.error(
          "A subquery in the ON of an outer, SEMI or ANTI join may read only one side of that join");
    }
    return expression.mapOperands(operand -> onEitherSide(operand, width, left, right));
  }
}
