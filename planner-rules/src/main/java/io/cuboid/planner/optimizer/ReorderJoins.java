package io.cuboid.planner.optimizer;

import io.cuboid.planner.algebra.Plans;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Orders inner joins greedily, always making the smallest result next and a cross product only when
 * no condition is left to use. The smaller input of any join goes on the right, into memory.
 */
record ReorderJoins(Statistics statistics) implements Rule {

  /** Some inputs of a graph, joined; {@code columns} are the graph's, in the plan's order. */
  private record Part(Plan plan, BitSet inputs, List<Integer> columns, double rows) {}

  @Override
  public Plan apply(Plan plan) {
    if (JoinGraph.isInnerJoin(plan)) {
      return order(new JoinGraph((Plan.Join) plan, this::apply));
    }
    Plan node = plan.mapInputs(this::apply);
    return node instanceof Plan.Join join ? smallerOnTheRight(join) : node;
  }

  private Plan smallerOnTheRight(Plan.Join join) {
    if (!join.kind().showsRight()
        || statistics.rows(join.left()) >= statistics.rows(join.right())) {
      return join;
    }
    Plan.Join.Kind mirrored =
        switch (join.kind()) {
          case LEFT -> Plan.Join.Kind.RIGHT;
          case RIGHT -> Plan.Join.Kind.LEFT;
          default -> join.kind();
        };
    int left = Plans.width(join.left());
    int right = Plans.width(join.right());
    UnaryOperator<Expr> swap =
        expression -> expression.renumber(index -> index < left ? index + right : index - left);
    return Plans.project(
        Plans.join(
            mirrored,
            /* left= */ join.right(),
            /* right= */ join.left(),
            List.of(swap.apply(join.condition()))),
        Plans.map(Plans.columns(join), swap));
  }

  private Plan order(JoinGraph graph) {
    List<Part> parts = new ArrayList<>();
    for (Plan input : graph.inputs()) {
      BitSet alone = new BitSet();
      alone.set(parts.size());
      parts.add(new Part(input, alone, graph.columnsOf(parts.size()), statistics.rows(input)));
    }
    List<JoinGraph.Edge> edges = graph.edges(statistics);
    List<Expr> conditions = new ArrayList<>(graph.conditions());
    while (parts.size() > 1) {
      Candidate best = best(parts, edges);
      Part first = parts.get(best.first());
      Part second = parts.remove(best.second());
      parts.set(
          best.first(),
          first.rows() >= second.rows()
              ? join(first, second, best.rows(), graph, conditions)
              : join(second, first, best.rows(), graph, conditions));
    }
    Part all = parts.get(0);
    return Plans.project(all.plan(), Plans.map(graph.outputs(), rebase(all.columns())));
  }

  /** A join of two parts, by their positions; the first is the lower. */
  private record Candidate(int first, int second, double rows) {}

  private static Candidate best(List<Part> parts, List<JoinGraph.Edge> edges) {
    Map<List<Integer>, Double> selectivities = new LinkedHashMap<>();
    for (JoinGraph.Edge edge : edges) {
      List<Integer> touched =
          IntStream.range(0, parts.size())
              .filter(part -> parts.get(part).inputs().intersects(edge.inputs()))
              .boxed()
              .toList();
      if (touched.size() == 2) {
        selectivities.merge(touched, edge.selectivity(), (a, b) -> a * b);
      }
    }
    if (selectivities.isEmpty()) {
      selectivities.put(
          IntStream.range(0, parts.size())
              .boxed()
              .sorted(Comparator.comparingDouble(part -> parts.get(part).rows()))
              .limit(2)
              .sorted()
              .toList(),
          1.0);
    }
    return selectivities.entrySet().stream()
        .map(
            pair -> {
              int first = pair.getKey().get(0);
              int second = pair.getKey().get(1);
              return new Candidate(
                  first,
                  second,
                  Math.max(
                      1, parts.get(first).rows() * parts.get(second).rows() * pair.getValue()));
            })
        .min(Comparator.comparingDouble(Candidate::rows))
        .orElseThrow();
  }

  /** Takes from {@code conditions} those that the two parts can now decide. */
  private Part join(Part left, Part right, double rows, JoinGraph graph, List<Expr> conditions) {
    BitSet inputs = (BitSet) left.inputs().clone();
    inputs.or(right.inputs());
    List<Integer> columns = Plans.concat(left.columns(), right.columns());
    Predicate<Expr> decidable =
        condition -> graph.inputsOf(condition).stream().allMatch(inputs::get);
    List<Expr> taken = Plans.map(conditions.stream().filter(decidable).toList(), rebase(columns));
    conditions.removeIf(decidable);
    Plan join = Plans.join(Plan.Join.Kind.INNER, left.plan(), right.plan(), taken);
    statistics.setRows(join, rows);
    return new Part(join, inputs, columns, rows);
  }

  private static UnaryOperator<Expr> rebase(List<Integer> columns) {
    int[] positions = new int[columns.stream().mapToInt(column -> column + 1).max().orElse(0)];
    IntStream.range(0, columns.size())
        .forEach(position -> positions[columns.get(position)] = position);
    return expression -> expression.renumber(column -> positions[column]);
  }
}
