package io.cuboid.tck.cube;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A measure, or a formula over measures. */
sealed interface Quantity {
  /** As it is written in METRICS. */
  String sql();

  /** The measures that it reads. */
  Stream<Use> uses();

  /** A fact that is read, but for the dimensions that are ignored there. */
  record Use(String fact, Set<String> ignored) {}

  /** A quantity that is a column of the cube. */
  sealed interface Named extends Quantity {
    String name();

    @Override
    default String sql() {
      return name();
    }
  }

  record Measure(String name, String fact, String call) implements Named {
    @Override
    public Stream<Use> uses() {
      return Stream.of(new Use(fact, Set.of()));
    }
  }

  record Metric(String name, Quantity formula) implements Named {
    @Override
    public Stream<Use> uses() {
      return formula.uses();
    }
  }

  /** Scalar SQL with a {@code %s} for each operand. */
  record Formula(String template, List<Quantity> operands) implements Quantity {
    Formula(String template, Quantity... operands) {
      this(template, List.of(operands));
    }

    @Override
    public String sql() {
      return template.formatted(operands.stream().map(Quantity::sql).toArray());
    }

    @Override
    public Stream<Use> uses() {
      return operands.stream().flatMap(Quantity::uses);
    }
  }

  record Filtered(Named operand, String condition) implements Quantity {
    @Override
    public String sql() {
      return operand.sql() + " FILTER (WHERE " + condition + ")";
    }

    @Override
    public Stream<Use> uses() {
      return operand.uses();
    }
  }

  record Ignoring(Named operand, List<String> dimensions) implements Quantity {
    Ignoring(Named operand, String... dimensions) {
      this(operand, List.of(dimensions));
    }

    @Override
    public String sql() {
      return "(" + operand.sql() + " IGNORING (" + String.join(", ", dimensions) + "))";
    }

    @Override
    public Stream<Use> uses() {
      return operand
          .uses()
          .map(
              use -> {
                Set<String> ignored = new HashSet<>(use.ignored());
                ignored.addAll(dimensions);
                return new Use(use.fact(), ignored);
              });
    }
  }
}
