package io.cuboid.planner.translation;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.planner.analysis.Leaf;
import io.cuboid.planner.analysis.Opaque;
import io.cuboid.planner.analysis.SetOperation;
import io.cuboid.planner.analysis.Types;
import io.cuboid.planner.binding.CallResolver;
import io.cuboid.planner.binding.Form;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.subquery.Extension;
import io.cuboid.planner.subquery.Outer;
import io.cuboid.planner.subquery.Subqueries;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.AggregateCall;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.expr.SortKey;
import io.cuboid.spi.expr.WindowCall;
import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Translates an analysed query node by node, binding what waited for this execution. */
public final class Translator {
  private static final Plan ONE_ROW =
      new Plan.Rows(
          List.of(new Column("one", Type.INTEGER)),
          List.of(List.of(new Expr.Literal(1L, Type.INTEGER))));

  private final CallResolver binder;
  private final Subqueries subqueries;

  /** Says that an argument gives some call another type than it was analysed with. */
  public static final class TypesChanged extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private Translator(CallResolver binder) {
    this.binder = binder;
    this.subqueries = new Subqueries(binder);
  }

  /** The plan of a query, with its columns cast to the given types. */
  public static Plan translate(RelNode query, CallResolver binder, List<Type> types) {
    return SetOperations.cast(new Translator(binder).plan(query), types);
  }

  private Plan plan(RelNode node) {
    if (node instanceof Leaf leaf) {
      Plan plan = leaf.plan(binder);
      requireSame(plan.types(), Types.ofFields(leaf.getRowType()));
      return plan;
    }
    if (node instanceof Project project) {
      Extension input = subqueries.extend(plan(project.getInput()));
      List<Expr> expressions =
          project.getProjects().stream()
              .map(value -> input.resolve(expression(value, input)))
              .toList();
      return new Plan.Project(
          input.plan(), expressions, names(node, Plans.names(input.plan(), expressions)));
    }
    if (node instanceof Filter filter) {
      Extension input = subqueries.extend(plan(filter.getInput()));
      return subqueries.filter(input.plan(), expression(filter.getCondition(), input));
    }
    if (node instanceof Join join) {
      return join(join);
    }
    if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    }
    if (node instanceof Sort sort) {
      return sort(sort);
    }
    if (node instanceof SetOperation operation) {
      return SetOperations.plan(
          operation.operator(),
          operation.operands().stream().map(this::plan).toList(),
          Types.ofFields(node.getRowType()));
    }
    if (node instanceof LogicalValues) {
      return ONE_ROW;
    }
    throw SqlState.NOT_SUPPORTED.error(node.getRelTypeName() + " is not supported");
  }

  private static void requireSame(Object types, Object analysed) {
    if (!types.equals(analysed)) {
      throw new TypesChanged();
    }
  }

  /** The names that the user gave, and for those that Calcite made up, others. */
  private static List<String> names(RelNode node, List<String> others) {
    List<String> names = node.getRowType().getFieldNames();
    return IntStream.range(0, names.size())
        .mapToObj(index -> names.get(index).contains("$") ? others.get(index) : names.get(index))
        .toList();
  }

  private static @Nullable Form formOf(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof Opaque opaque
        ? opaque.form()
        : null;
  }

  private Plan join(Join join) {
    Plan left = plan(join.getLeft());
    Plan right = plan(join.getRight());
    Expr condition = expression(join.getCondition(), subqueries.extend(left));
    if (!(formOf(join.getCondition()) instanceof Form.Match match)) {
      return subqueries.join(
          Plan.Join.Kind.valueOf(join.getJoinType().name()), left, right, condition);
    }
    // Calcite counts the right side's columns, which no name can reach.
    List<Expr> unreachable =
        right.types().stream().<Expr>map(type -> new Expr.Literal(null, type)).toList();
    return Plans.project(
        subqueries.join(match.kind(), left, right, condition),
        Plans.concat(Plans.columns(left), unreachable));
  }

  private Plan aggregate(Aggregate node) {
    Plan input = plan(node.getInput());
    List<Expr> columns = Plans.columns(input);
    List<Integer> grouped = node.getGroupSet().asList();
    List<Expr> keys = grouped.stream().map(columns::get).toList();
    List<AggregateCall> calls = new ArrayList<>();
    for (var written : node.getAggCallList()) {
      Opaque.Aggregate operator = (Opaque.Aggregate) written.getAggregation();
      AggregateCall call =
          Positions.at(
              written.getParserPosition(),
              () ->
                  binder.aggregate(
                      operator.form(), index -> columns.get(written.getArgList().get(index))));
      requireSame(call.type(), operator.type());
      calls.add(call);
    }
    int last = keys.size() - 1;
    if (last < 0
        || !(node.getInput() instanceof Project below
            && formOf(below.getProjects().get(grouped.get(last)))
                instanceof Form.GroupingSet sets)) {
      return new Plan.Aggregate(
          input, keys, calls, names(node, Plans.aggregate(input, keys, calls).names()));
    }
    Plan plan =
        new Plan.GroupingSets(Plans.aggregate(input, keys.subList(0, last), calls), sets.sets());
    // For Calcite the set's position is the last key; the engine puts it after the aggregates.
    List<Expr> reordered = new ArrayList<>(Plans.columns(plan));
    reordered.add(last, reordered.remove(reordered.size() - 1));
    return Plans.project(plan, reordered);
  }

  private Plan sort(Sort node) {
    Plan input = plan(node.getInput());
    List<Expr> columns = Plans.columns(input);
    List<SortKey> keys =
        node.getCollation().getFieldCollations().stream()
            .map(
                key ->
                    new SortKey(
                        columns.get(key.getFieldIndex()),
                        key.getDirection().isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
            .toList();
    Plan sorted = keys.isEmpty() ? input : new Plan.Sort(input, keys);
    long offset = rowCount(node.offset, 0);
    long count = rowCount(node.fetch, Plan.Limit.ALL);
    return offset == 0 && count == Plan.Limit.ALL ? sorted : new Plan.Limit(sorted, offset, count);
  }

  private long rowCount(@Nullable RexNode node, long otherwise) {
    if (!(node instanceof RexCall call)) {
      return otherwise;
    }
    Object value =
        Positions.at(
                call.getParserPosition(),
                () ->
                    binder.folding().evaluator().fold(expression(call, subqueries.extend(ONE_ROW))))
            .value();
    long count = value == null ? otherwise : (Long) value;
    if (count < 0) {
      throw Positions.error(
          SqlState.BAD_ARGUMENT, call.getParserPosition(), "LIMIT and OFFSET cannot be negative");
    }
    return count;
  }

  /**
   * An expression in which subqueries are still placeholders. Its windows are added to the input.
   */
  private Expr expression(RexNode node, Extension input) {
    if (node instanceof RexInputRef column) {
      return new Expr.ColumnRef(column.getIndex(), Types.of(column.getType()));
    }
    if (!(node instanceof RexCall call)) {
      // The one literal left to Calcite fills a projection that would otherwise be empty.
      return node.isAlwaysTrue() ? Expr.Literal.TRUE : new Expr.Literal(0L, Type.INTEGER);
    }
    List<Expr> inputs = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      inputs.add(expression(operand, input));
    }
    Opaque operator = (Opaque) call.getOperator();
    Expr bound = Positions.at(call.getParserPosition(), () -> call(operator, inputs, input));
    requireSame(bound.type(), operator.type());
    return bound;
  }

  private Expr call(Opaque operator, List<Expr> inputs, Extension input) {
    Form form = operator.form();
    if (form instanceof Form.Scalar scalar) {
      return binder.value(scalar.value()).substitute(inputs::get);
    }
    if (form instanceof Form.Window window) {
      return window(window, Plans.map(inputs, input::resolve), input);
    }
    if (form instanceof Form.Outer outer) {
      return Outer.value(outer.slot(), operator.type());
    }
    if (form instanceof Form.Subquery subquery) {
      Plan query = plan(subquery.query());
      List<Expr> outer = inputs.subList(subquery.compared(), inputs.size());
      return switch (subquery.use()) {
        case VALUE -> subqueries.value(query, outer);
        case EXISTS -> subqueries.exists(query, outer);
        case ANY ->
            subqueries.any(
                inputs.subList(0, subquery.compared()), subquery.comparison(), query, outer);
      };
    }
    // What is left are two marks, which the nodes that hold them look for.
    return form instanceof Form.Match ? inputs.get(0) : new Expr.Literal(null, operator.type());
  }

  /** Calls over the same window share one node. */
  private Expr window(Form.Window form, List<Expr> inputs, Extension input) {
    WindowCall call = binder.window(form, inputs::get);
    List<Expr> partition =
        Plans.map(binder.values(form.partition()), key -> key.substitute(inputs::get));
    List<SortKey> order = binder.sortKeys(form.order(), inputs::get);
    Plan plan = input.plan();
    List<String> name = List.of(call.call().function());
    if (plan instanceof Plan.Window last
        && last.partition().equals(partition)
        && last.order().equals(order)) {
      input.widen(
          new Plan.Window(
              last.input(),
              partition,
              order,
              Plans.concat(last.calls(), List.of(call)),
              Plans.concat(last.names(), name)));
    } else {
      input.widen(new Plan.Window(plan, partition, order, List.of(call), name));
    }
    return new Expr.ColumnRef(Plans.width(plan), call.call().type());
  }
}
