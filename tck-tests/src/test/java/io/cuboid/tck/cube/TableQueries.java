package io.cuboid.tck.cube;

import static io.cuboid.tck.cube.TradeCube.TIME;

import io.cuboid.tck.random.Dice;
import java.util.ArrayList;
import java.util.List;

/** Seeded rollups and queries of the plain table {@code orders}, in SQL that DuckDB reads too. */
final class TableQueries {
  private static final List<String> CALLS =
      List.of(
          "COUNT(*)",
          "SUM(amount)",
          "AVG(amount)",
          "AVG(quantity)",
          "COUNT(quantity)",
          "MIN(amount)",
          "MAX(quantity)",
          "SUM(amount) / COUNT(*)",
          "COUNT(DISTINCT buyer_id)",
          "COUNT(DISTINCT coupon)");

  /** These look like what a rollup holds, but it may answer them only with care, or not at all. */
  private static final List<String> LOOKALIKES =
      List.of(
          "COUNT(day)",
          "MAX(day)",
          "COUNT(channel)",
          "COUNT(DISTINCT channel)",
          "COUNT(DISTINCT day)",
          "SUM(store_id)",
          "SUM(1)",
          "SUM(DISTINCT quantity)",
          "SUM(amount * quantity)",
          "SUM(COALESCE(quantity, 1))",
          "SUM(amount) FILTER (WHERE channel = 'web')",
          "COUNT(*) FILTER (WHERE quantity > 5)",
          "COUNT(DISTINCT buyer_id) FILTER (WHERE channel <> 'web')",
          "MEDIAN(quantity)");

  private TableQueries() {}

  /** What follows GROUP BY in some rollups. */
  static List<String> rollups(Dice dice) {
    return List.of(
        dice.oneOf("day, channel", "day, channel, store_id", "GROUPING SETS ((day), (channel))"),
        dice.oneOf("DATE_TRUNC('month', day), channel", "ROLLUP (day, channel)")
            + " MEASURES (COUNT(*) AS n, SUM(amount) AS total, AVG(amount) AS mean,"
            + " COUNT(DISTINCT buyer_id) AS buyers, COUNT(DISTINCT coupon) AS coupons)",
        dice.oneOf("DATE_TRUNC('week', day)", "YEAR(day), channel", "CUBE (channel, store_id)"));
  }

  static String generate(long seed) {
    Dice dice = new Dice(seed);
    List<Slice> keys = new ArrayList<>();
    List<Slice> conditions = new ArrayList<>();
    for (String column : List.of(TIME, "channel")) {
      if (dice.percent(55)) {
        keys.addAll(Slice.keys(dice, column));
      }
      if (dice.percent(35)) {
        conditions.add(Slice.condition(dice, column));
      }
    }
    if (dice.percent(10)) {
      keys.add(new Slice("store_id", "store_id"));
    }
    if (dice.percent(10)) {
      conditions.add(new Slice("", dice.oneOf("store_id < 4", "amount > 20", "store_id = 99")));
    }
    Grouping grouping = Grouping.of(dice, keys);
    List<String> columns = new ArrayList<>(keys.stream().map(Slice::sql).toList());
    if (grouping.sets().size() > 1) {
      columns.add("GROUPING(" + Grouping.list(keys) + ")");
    }
    columns.addAll(
        dice.some(
            keys.isEmpty() ? 1 : 0, 3, () -> dice.pick(dice.percent(85) ? CALLS : LOOKALIKES)));
    return "SELECT "
        + String.join(", ", columns)
        + " FROM "
        + dice.oneOf("orders", "orders", "(SELECT * FROM orders) AS virtual_table")
        + CubeQueries.where(conditions)
        + grouping.clause()
        + dice.maybe(15, " HAVING COUNT(*) > 3");
  }
}
