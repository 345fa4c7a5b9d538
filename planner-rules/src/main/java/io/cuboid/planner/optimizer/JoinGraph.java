package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Inner joins taken apart: their inputs side by side, and the conditions over all those columns.
 */
final class JoinGraph {
  private final List<Plan> inputs = new ArrayList<>();
  private final List<Integer> offsets = new ArrayList<>();
  private final List<Integer> owners = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final List<Expr> outputs;

  /** Some inputs that conditions tie together, and the fraction of their combinations that pass. */
  record Edge(BitSet inputs, double selectivity) {}

  /** Takes a join apart, and has a rule applied to each of the inputs. */
  JoinGraph(Plan.Join join, UnaryOperator<Plan> rule) {
    outputs = add(join, rule);
  }

  static boolean isInnerJoin(Plan plan) {
    return plan instanceof Plan.Join join && join.kind() == Plan.Join.Kind.INNER;
  }

  /** Whether a plan is inner joins, under projections that only pick columns. */
  private static boolean isJoinTree(Plan plan) {
    return isInnerJoin(plan)
        || (plan instanceof Plan.Project project
            && project.expressions().stream().allMatch(Expr.Leaf.class::isInstance)
            && isJoinTree(project.input()));
  }

  private List<Expr> add(Plan plan, UnaryOperator<Plan> rule) {
    if (!isJoinTree(plan)) {
      List<Expr> columns = Plans.references(plan.types(), owners.size());
      offsets.add(owners.size());
      owners.addAll(Collections.nCopies(columns.size(), inputs.size()));
      inputs.add(rule.apply(plan));
      return columns;
    }
    if (plan instanceof Plan.Project project) {
      List<Expr> below = add(project.input(), rule);
      return Plans.map(project.expressions(), expression -> expression.substitute(below::get));
    }
    Plan.Join join = (Plan.Join) plan;
    List<Expr> columns = Plans.concat(add(join.left(), rule), add(join.right(), rule));
    if (!join.condition().equals(Expr.Literal.TRUE)) {
      conditions.addAll(join.condition().substitute(columns::get).conjuncts());
    }
    return columns;
  }

  List<Plan> inputs() {
    return inputs;
  }

  List<Expr> conditions() {
    return conditions;
  }

  /** The columns of the join as it was written. */
  List<Expr> outputs() {
    return outputs;
  }

  /** The positions of an input's columns among all. */
  List<Integer> columnsOf(int input) {
    int end = input + 1 < offsets.size() ? offsets.get(input + 1) : owners.size();
    return IntStream.range(offsets.get(input), end).boxed().toList();
  }

  /** The inputs that an expression reads. A non-deterministic one must wait for them all. */
  BitSet inputsOf(Expr expression) {
    BitSet read = new BitSet();
    read.set(0, expression.isDeterministic() ? 0 : inputs.size());
    expression.references().stream().forEach(column -> read.set(owners.get(column)));
    return read;
  }

  List<Edge> edges(Statistics statistics) {
    List<Edge> edges = new ArrayList<>();
    Map<BitSet, List<Expr>> equalities = new LinkedHashMap<>();
    for (Expr condition : conditions) {
      if (isEquality(condition)) {
        equalities.computeIfAbsent(inputsOf(condition), pair -> new ArrayList<>()).add(condition);
      } else {
        edges.add(new Edge(inputsOf(condition), Selectivity.INEQUALITY));
      }
    }
    equalities.forEach(
        (pair, keys) -> edges.add(new Edge(pair, 1 / distinctKeys(keys, statistics))));
    return edges;
  }

  private boolean isEquality(Expr condition) {
    return ExtractJoinKeys.isEquality(condition)
        && condition.operands().stream().allMatch(side -> inputsOf(side).cardinality() == 1);
  }

  private double distinctKeys(List<Expr> equalities, Statistics statistics) {
    return JoinKey.distinctValues(
        equalities.stream().map(equality -> key(equality, statistics)).toList(),
        equalities.stream().mapToDouble(each -> distinctValues(each, statistics)).toArray());
  }

  /** An equality, with the earlier of its inputs on the left. */
  private JoinKey key(Expr equality, Statistics statistics) {
    List<Expr> sides =
        equality.operands().stream().sorted(Comparator.comparingInt(this::inputOf)).toList();
    return new JoinKey(
        valuesOf(sides.get(0), statistics),
        statistics.rows(inputs.get(inputOf(sides.get(0)))),
        valuesOf(sides.get(1), statistics),
        statistics.rows(inputs.get(inputOf(sides.get(1)))));
  }

  private int inputOf(Expr side) {
    return inputsOf(side).nextSetBit(0);
  }

  /** Without statistics, a key is taken to be that of the smallest table to which it is tied. */
  private double distinctValues(Expr equality, Statistics statistics) {
    JoinKey key = key(equality, statistics);
    if (key.isKnown()) {
      return key.distinctValues();
    }
    return conditions.stream()
        .filter(
            other ->
                isEquality(other) && !Collections.disjoint(other.operands(), equality.operands()))
        .flatMap(other -> other.operands().stream())
        .mapToDouble(side -> valuesOf(side, statistics).count())
        .min()
        .orElseThrow();
  }

  private ColumnValues valuesOf(Expr side, Statistics statistics) {
    int input = inputOf(side);
    return statistics.values(inputs.get(input), Plans.shift(side, -offsets.get(input)));
  }
}
