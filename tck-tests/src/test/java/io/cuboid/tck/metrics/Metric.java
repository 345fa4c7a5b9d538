package io.cuboid.tck.metrics;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A measure, or a formula over measures. */
sealed interface Metric {
  String sql();

  List<Metric> inputs();

  default Stream<Metric> walk() {
    return Stream.concat(Stream.of(this), inputs().stream().flatMap(Metric::walk));
  }

  default List<Ledger.Fact> facts() {
    return walk()
        .filter(Measure.class::isInstance)
        .map(each -> ((Measure) each).fact())
        .distinct()
        .toList();
  }

  /** One with a single input. */
  sealed interface Modifier extends Metric {
    Metric of();

    @Override
    default List<Metric> inputs() {
      return List.of(of());
    }
  }

  /** One that changes the days. */
  sealed interface OfTime extends Modifier {}

  record Measure(
      String sql, Ledger.Fact fact, String call, boolean addsUp, Function<List<Row>, Double> value)
      implements Metric {
    @Override
    public List<Metric> inputs() {
      return List.of();
    }
  }

  /** A column of the cube. */
  record Named(String sql, Metric of) implements Modifier {}

  record Ratio(Metric above, Metric below) implements Metric {
    @Override
    public String sql() {
      return "(%s / %s)".formatted(above.sql(), below.sql());
    }

    @Override
    public List<Metric> inputs() {
      return List.of(above, below);
    }
  }

  record Filtered(Metric of, Attribute condition) implements Modifier {
    @Override
    public String sql() {
      return "((%s) FILTER (WHERE %s))".formatted(of.sql(), condition.sql);
    }
  }

  record Ignoring(Metric of, String name) implements Modifier {
    @Override
    public String sql() {
      return "(%s IGNORING (%s))".formatted(of.sql(), name);
    }

    List<String> dimensions() {
      return switch (name) {
        case "geography" -> List.of("region", "city");
        case "day" -> List.of("day", "fiscal_year", "retail_period");
        default -> List.of(name);
      };
    }
  }

  record Share(Metric of) implements Modifier {
    @Override
    public String sql() {
      return "SHARE(%s, geography)".formatted(of.sql());
    }
  }

  record Ago(Metric of, int count, Unit unit) implements OfTime {
    @Override
    public String sql() {
      return "PERIOD_AGO(%s, %s, %s)".formatted(of.sql(), count, unit.name);
    }
  }

  record ToDate(Metric of, Unit unit) implements OfTime {
    @Override
    public String sql() {
      return "PERIOD_TO_DATE(%s, %s)".formatted(of.sql(), unit.name);
    }
  }

  record Rolling(Metric of, int count, Unit unit) implements OfTime {
    @Override
    public String sql() {
      return "ROLLING(%s, %s, %s)".formatted(of.sql(), count, unit.name);
    }
  }

  record Balance(Metric of, boolean closing, List<String> dimensions) implements OfTime {
    @Override
    public String sql() {
      return Stream.concat(Stream.of(of.sql()), dimensions.stream())
          .collect(joining(", ", closing ? "CLOSING(" : "OPENING(", ")"));
    }
  }
}
