package io.cuboid.planner.cube;

import io.cuboid.planner.binder.Binder;
import io.cuboid.planner.parser.Positions;
import io.cuboid.planner.statement.CubeMember;
import io.cuboid.planner.statement.Name;
import io.cuboid.spi.error.CuboidException;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds a cube's metrics, each after those that it reads. */
final class MetricBinder {
  private final Cube cube;
  private final List<CubeMember> metrics;
  private final Binder binder;
  private final List<String> names;
  private final Map<CubeMember, Expr> bound = new HashMap<>();
  private final Map<CubeMember, BitSet> dependencies = new HashMap<>();
  private final List<String> open = new ArrayList<>();

  /** Takes the cube without its metrics. */
  MetricBinder(Cube cube, List<CubeMember> metrics, Binder binder) {
    this.cube = cube;
    this.metrics = metrics;
    this.binder = binder;
    names =
        Stream.concat(
                cube.columns().stream().map(Column::name),
                metrics.stream().map(each -> each.name().text()))
            .toList();
  }

  List<Cube.Attribute> bind() {
    return metrics.stream().map(this::attribute).toList();
  }

  private Cube.Attribute attribute(CubeMember metric) {
    String name = metric.name().text();
    return new Cube.Attribute(
        name, Cube.Role.METRIC, formula(metric), metric.comment(), dependencies(metric));
  }

  private BitSet dependencies(CubeMember metric) {
    return dependencies.computeIfAbsent(metric, unused -> new BitSet());
  }

  private Expr column(int index, CubeMember reader) {
    Expr value = column(index);
    dependencies(reader).set(index);
    if (index >= cube.width()) {
      dependencies(reader).or(dependencies(metrics.get(index - cube.width())));
    }
    return value;
  }

  private Expr column(int index) {
    return index < cube.width() ? cube.column(index) : formula(metrics.get(index - cube.width()));
  }

  private Expr formula(CubeMember metric) {
    Expr known = bound.get(metric);
    if (known != null) {
      return known;
    }
    Name name = metric.name();
    if (open.contains(name.text())) {
      String circle = String.join(" -> ", open.subList(open.indexOf(name.text()), open.size()));
      throw name.error(
          SqlState.INVALID_STATEMENT,
          "The metric '%1$s' is circular: %2$s -> %1$s".formatted(name.text(), circle));
    }
    open.add(name.text());
    Expr formula;
    try {
      formula = bound(metric);
    } catch (CuboidException e) {
      // It may have failed only because a broken fact's measures have no types.
      formula = brokenInput(metric).orElseThrow(() -> e);
    }
    formula = brokenInput(metric).orElse(formula);
    open.remove(name.text());
    bound.put(metric, formula);
    return formula;
  }

  private Expr bound(CubeMember metric) {
    Name name = metric.name();
    Expr formula =
        binder.formula(metric.value(), names, index -> column(index, metric)).orElse(null);
    if (formula == null) {
      throw name.error(
          SqlState.INVALID_STATEMENT,
          "The metric '%s' must be an expression over measures and metrics; aggregates go in a fact's MEASURES"
              .formatted(name.text()));
    }
    FormulaResolver formulas = new FormulaResolver(cube);
    dependencies(metric)
        .or(Positions.at(name.position(), () -> formulas.named(formulas.checked(formula))));
    return formula;
  }

  /**
   * A measure of a broken fact that the metric reads. It stands in for the metric's formula, so
   * that a query on the metric gets the fact's error.
   */
  private Optional<Expr> brokenInput(CubeMember metric) {
    return dependencies(metric).stream()
        .filter(column -> cube.isMeasureOrMetric(column) && cube.factsOf(column).isEmpty())
        .mapToObj(cube::column)
        .findFirst();
  }
}
