package io.cuboid.examples.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Time metrics on a table of orders, without a rollup. Each run is planned afresh. */
final class TimeMetrics {
  private static final int PREVIEW_FACTS = 1_000_000;
  private static final int PREVIEW_WARM_UP_RUNS = 5;
  private static final String WITHOUT_TIME_METRICS =
      "day, store, category, channel, product, customer_id, revenue, customers";

  /**
   * Three years of orders in no order, from a twentieth as many customers, of whom some buy far
   * more often than others. Squaring modulo a prime scatters the numbers.
   */
  private static final String ORDERS =
      """
      create or replace table %1$s as
      select date '2023-01-01' + cast(mod(a, 1080) as integer) as placed_on,
        'Store ' || cast(mod(b, 24) as varchar) as store,
        cast(mod(a // 1080, 40) as integer) as category,
        cast(mod(b // 24, 3) as integer) as channel,
        cast(mod(c // 10000, 1500) as integer) as product,
        cast(floor(power(cast(c as double) / 2147483647, 2) * %3$d) as integer) as customer_id,
        cast(cast(mod(c, 10000) as integer) * 0.01 as decimal(8, 2)) as amount
      from (select mod(a * a, 2147483647) as a, mod(b * b, 2147483647) as b, mod(c * c, 2147483647) as c
        from (select mod(n * 1103515245, 2147483647) as a, mod(n * 950706376, 2147483647) as b,
                mod(n * 742938285, 2147483647) as c
          from (select cast(high.n as bigint) * 10000 + low.n + 1 as n
                from numbers high, numbers low where high.n < %2$d / 10000 and low.n < 10000) numbered) roots) draws
      """;

  private static final String CUBE =
      """
      create or replace cube %1$s_cube as
        fact sales (
          from %1$s
          dimensions (placed_on as day, store, category, channel, product, customer_id)
          measures (sum(amount) as revenue, count(distinct customer_id) as customers))
        time day
        metrics (period_ago(revenue, 1, year) as last_year, revenue / last_year - 1 as growth,
                 period_to_date(revenue, year) as year_to_date,
                 rolling(customers, 28, day) as active)
      """;

  private static final String BY_MONTH =
      "select date_trunc('month', day), store, %s from orders_cube %s group by 1, 2";

  private static final String ROLLING = "select day, measure(active) from orders_cube group by day";

  /**
   * A visit makes a customer active until the next one, or for 28 days. So the count is a running
   * sum of starts and ends, which is far faster than joining each visit to its 28 days.
   */
  private static final String ROLLING_BY_CHANGES =
      """
      with visits as (
        select placed_on as day, lag(placed_on) over own as before, lead(placed_on) over own as next
        from orders window own as (partition by customer_id order by placed_on)),
      changes as materialized (
        select day, count(*) filter (where before is null or day - before > 28) as starts,
          count(*) filter (where next is null or next - day > 28) as ends
        from visits group by day)
      select a.day, cast(sum(a.starts - coalesce(b.ends, 0)) over (order by a.day) as bigint)
      from changes a left join changes b on b.day = a.day - 28
      """;

  /**
   * The same from each customer's first and last day in each stretch of 28, without a sort of all
   * rows.
   */
  private static final String ROLLING_BY_BLOCKS =
      """
      with blocks as (
        select customer_id, min(placed_on) as first, max(placed_on) as last
        from orders group by customer_id, (placed_on - date '2023-01-01') // 28),
      runs as (
        select first, last, lag(last) over own as before, lead(first) over own as next
        from blocks window own as (partition by customer_id order by first)),
      changes as (
        select day, sum(step) as step from (
          select unnest([first, last + 28]) as day,
            unnest([(before is null or first - before > 28)::int, -(next is null or next - last > 28)::int]) as step
          from runs) group by day)
      select day, cast(sum(coalesce(step, 0)) over (order by day) as bigint)
      from (select date '2023-01-01' + range::int as day from range(1080)) left join changes using (day)
      """;

  private static final AtomicInteger RUNS = new AtomicInteger();

  private TimeMetrics() {}

  static void run(Data shared) throws SQLException, IOException {
    Data data =
        new Data(Files.createDirectories(shared.folder().resolve("metrics")), shared.rows());
    Connection cuboid = data.cuboid(2);
    try (Race race = new Race(cuboid, data.duckDb(2))) {
      load(data, race);
      for (String filter : List.of("", "where day >= date '2024-01-01'")) {
        Race.Medians millis =
            Race.medians(
                afresh(cuboid, BY_MONTH.formatted("measure(revenue), measure(growth)", filter)),
                afresh(cuboid, BY_MONTH.formatted("measure(revenue)", filter)));
        shared
            .scoreboard()
            .add(
                Score.cost(
                    "Year over year by month and store, against the plain measure"
                        + (filter.isEmpty() ? "" : ", from a day on"),
                    millis,
                    Score.Target.atMost(2.5)));
      }
      for (String order : List.of("", "order by revenue desc")) {
        String preview = "select %s from few_orders_cube " + order + " limit 200";
        Race.Work whole = afresh(cuboid, preview.formatted("*"));
        Race.Work plain = afresh(cuboid, preview.formatted(WITHOUT_TIME_METRICS));
        // The first run alone would use up the usual warm-up, and the JIT would be timed.
        for (int run = 0; run < PREVIEW_WARM_UP_RUNS; run++) {
          whole.run();
          plain.run();
        }
        Race.Medians millis = Race.medians(whole, plain);
        shared
            .scoreboard()
            .add(
                Score.cost(
                    "A cube's first 200 rows%s, against those without time metrics"
                        .formatted(order.isEmpty() ? "" : " by revenue"),
                    millis,
                    Score.Target.atMost(2)));
      }
      List<Race.Medians> races = new ArrayList<>();
      for (String spelling : List.of(ROLLING_BY_CHANGES, ROLLING_BY_BLOCKS)) {
        race.compare(new Race.Query(ROLLING, spelling, false));
        Race.Medians millis =
            Race.medians(
                afresh(cuboid, ROLLING),
                () ->
                    race.executeOnDuckDb(
                        "create or replace temporary table answer as " + spelling));
        Race.print("Rolling distinct customers", millis.first(), millis.second());
        races.add(millis);
      }
      Race.Medians best = Collections.min(races, Comparator.comparingDouble(Race.Medians::second));
      shared
          .scoreboard()
          .add(
              Score.speed(
                  "28-day rolling distinct customers by day", best, Score.Target.atLeast(1)));
    }
  }

  /** A new comment keeps the plan cache out, so that each run also reads the fact's days. */
  private static Race.Work afresh(Connection connection, String sql) {
    return () -> Race.readAll(connection, sql + " -- " + RUNS.incrementAndGet());
  }

  private static void load(Data data, Race race) throws SQLException, IOException {
    Path loaded = data.folder().resolve("loaded");
    if (!Files.exists(loaded)) {
      race.executeOnBoth(
          IntStream.range(0, Math.max(10_000, data.rows() / 10_000))
              .mapToObj(number -> "(" + number + ")")
              .collect(
                  joining(
                      ", ",
                      "create or replace table numbers as select * from (values ",
                      ") v (n)")));
      race.executeOnBoth(ORDERS.formatted("orders", data.rows(), data.rows() / 20));
      race.executeOnCuboid(ORDERS.formatted("few_orders", PREVIEW_FACTS, PREVIEW_FACTS / 20));
      Files.createFile(loaded);
    }
    race.executeOnCuboid(CUBE.formatted("orders"));
    race.executeOnCuboid(CUBE.formatted("few_orders"));
  }
}
