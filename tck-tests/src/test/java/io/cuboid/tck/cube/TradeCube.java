package io.cuboid.tck.cube;

import static java.util.stream.Collectors.joining;

import io.cuboid.tck.cube.Quantity.Filtered;
import io.cuboid.tck.cube.Quantity.Formula;
import io.cuboid.tck.cube.Quantity.Ignoring;
import io.cuboid.tck.cube.Quantity.Measure;
import io.cuboid.tck.cube.Quantity.Metric;
import io.cuboid.tck.cube.Quantity.Named;
import io.cuboid.tck.random.Dice;
import java.util.ArrayList;
import java.util.List;

/** The cube {@code trade} over {@link TradeTables}, with seeded joins, metrics and rollups. */
final class TradeCube {
  static final String TIME = "day";
  static final List<String> DIMENSIONS = List.of(TIME, "region", "city", "channel", "category");

  /**
   * @param join to the facts before it
   * @param sources the expressions of as many of {@link #DIMENSIONS} as the fact has
   * @param values the columns that its measures read
   */
  record Fact(String name, String join, String from, List<String> sources, String values) {
    List<String> dimensions() {
      return DIMENSIONS.subList(0, sources.size());
    }

    String selectList() {
      return dimensions().stream()
          .map(dimension -> sources.get(DIMENSIONS.indexOf(dimension)) + " AS " + dimension)
          .collect(joining(", "));
    }
  }

  final List<Fact> facts;
  final List<Measure> measures = new ArrayList<>();
  final List<Metric> metrics = new ArrayList<>();
  private final Dice dice;

  TradeCube(Dice dice) {
    this.dice = dice;
    facts =
        List.of(
            new Fact(
                "sales",
                "",
                "orders o"
                    + lookUp("stores s ON o.store_id = s.id")
                    + lookUp("countries c ON s.country_id = c.id")
                    + lookUp("products p ON p.id = o.product_id")
                    + dice.maybe(40, " WHERE o.quantity > 0"),
                List.of("o.day", "c.region", "s.city", "o.channel", "p.category"),
                "buyer_id, coupon, amount, quantity, price"),
            new Fact(
                "traffic",
                factJoin(),
                "visits v",
                List.of("CAST(v.seen_at AS DATE)", "v.region", "v.city", "v.channel"),
                "visitor, seconds"),
            new Fact(
                "spending",
                factJoin(),
                "costs k"
                    + lookUp("stores s ON k.store_id = s.id")
                    + lookUp("countries c ON s.country_id = c.id"),
                List.of("k.paid_on", "c.region"),
                "cost"));
    defineQuantities();
  }

  private void defineQuantities() {
    Named revenue = measure("revenue", "sales", "SUM(amount)");
    Named orders = measure("order_count", "sales", "COUNT(*)");
    Named buyers = measure("buyers", "sales", "COUNT(DISTINCT buyer_id)");
    measure("coupons", "sales", "COUNT(DISTINCT coupon)");
    measure("mean_amount", "sales", "AVG(amount)");
    measure("largest", "sales", "MAX(amount)");
    measure("list_value", "sales", "SUM(quantity * price)");
    measure("bulk_revenue", "sales", "SUM(amount) FILTER (WHERE quantity > 5)");
    measure("bulk_buyers", "sales", "COUNT(DISTINCT buyer_id) FILTER (WHERE quantity > 5)");
    Named visits = measure("visit_count", "traffic", "COUNT(*)");
    Named visitors = measure("visitors", "traffic", "COUNT(DISTINCT visitor)");
    measure("mean_seconds", "traffic", "AVG(seconds)");
    measure("shortest", "traffic", "MIN(seconds)");
    Named spend = measure("spend", "spending", "SUM(cost)");
    measure("bills", "spending", "COUNT(cost)");

    Named conversion = metric("conversion", new Formula("%s / %s", orders, visits));
    metric("profit", new Formula("%s - COALESCE(%s, 0)", revenue, spend));
    metric("yield", new Formula("%s * %s / %s", conversion, visitors, spend));
    metric("on_web", new Filtered(dice.pick(List.of(revenue, buyers, visits)), "channel = 'web'"));
    metric("outside_east", new Filtered(conversion, "region <> 'East' OR region IS NULL"));
    metric("share", new Formula("%s / %s", revenue, new Ignoring(revenue, "city")));
    metric("all_time", new Ignoring(dice.pick(measures), TIME));
    metric("anywhere", new Ignoring(dice.pick(List.of(buyers, conversion)), "region", "city"));
    metric("per_visit", new Formula("%s / %s", revenue, new Ignoring(visits, "category")));
  }

  Fact fact(String name) {
    return facts.stream().filter(fact -> fact.name().equals(name)).findFirst().orElseThrow();
  }

  String definition() {
    return "CREATE CUBE trade AS"
        + facts.stream().map(this::definition).collect(joining())
        + "\n  TIME day HIERARCHY geography (region, city)\n  METRICS ("
        + metrics.stream()
            .map(metric -> metric.formula().sql() + " AS " + metric.name())
            .collect(joining(",\n    "))
        + ")";
  }

  private String definition(Fact fact) {
    return "\n  %s FACT %s (FROM %s\n    DIMENSIONS (%s)\n    MEASURES (%s))"
        .formatted(
            fact.join(),
            fact.name(),
            fact.from(),
            fact.selectList(),
            measures.stream()
                .filter(measure -> measure.fact().equals(fact.name()))
                .map(measure -> measure.call() + " AS " + measure.name())
                .collect(joining(", ")));
  }

  /** The GROUP BY clauses of some rollups, which leave some queries to the facts. */
  List<String> rollups() {
    String coarse = "DATE_TRUNC('%s', day)".formatted(dice.oneOf("month", "month", "week", "year"));
    return List.of(
        dice.oneOf(
            "GROUPING SETS ((day, region), (day, channel), (day, region, city))",
            "ROLLUP (day, region, city, channel)",
            "GROUPING SETS ((day, region), (day, region, channel, category))"),
        dice.oneOf(
            "%s, region, city, channel".formatted(coarse),
            "GROUPING SETS ((%1$s, region), (%1$s, city, category), (%1$s))".formatted(coarse)),
        dice.oneOf("CUBE (region, channel, category)", "region, city", "day"));
  }

  private Measure measure(String name, String fact, String call) {
    Measure measure = new Measure(name, fact, call);
    measures.add(measure);
    return measure;
  }

  private Metric metric(String name, Quantity formula) {
    Metric metric = new Metric(name, formula);
    metrics.add(metric);
    return metric;
  }

  private String lookUp(String table) {
    return dice.oneOf(" LEFT JOIN ", " LEFT JOIN ", " JOIN ") + table;
  }

  private String factJoin() {
    return dice.oneOf("FULL JOIN", ",", "LEFT JOIN", "JOIN");
  }
}
