package io.cuboid.cli.demo;

import java.util.List;

/** The demo's cube, of the customers who joined and the campaigns that sought them. */
public final class AccountsCube {
  /** Removes an earlier demo's definitions, which keep its tables from being replaced. */
  public static final List<String> REMOVAL =
      List.of("DROP ROLLUP IF EXISTS accounts_daily", "DROP CUBE IF EXISTS accounts");

  /** Stored tables keep a rollup up to date, which files cannot. */
  public static final List<String> TABLES =
      List.of(
          "CREATE OR REPLACE TABLE employee AS SELECT * FROM files.employees",
          "CREATE OR REPLACE TABLE campaign AS SELECT * FROM files.campaigns");

  public static final List<String> DEFINITIONS =
      List.of(
          """
          CREATE CUBE accounts AS
            FACT joining (
              FROM customer c LEFT JOIN employee e ON c.employee_id = e.employee_id
              DIMENSIONS (c.begin_date AS day, e.region AS region, e.employee_name AS adviser,
                          year(c.begin_date + INTERVAL 9 MONTH) AS fiscal_year)
              MEASURES (COUNT(*) AS new_customers, SUM(c.balance) AS deposits))
            FULL JOIN FACT marketing (
              FROM campaign
              DIMENSIONS (launch_date AS day, region AS region)
              MEASURES (SUM(cost) AS spend))
            TIME day PERIODS (fiscal_year)
            HIERARCHY staff (region, adviser)
            METRICS (spend / new_customers AS cost_per_customer,
                     deposits / PERIOD_AGO(deposits, 1, YEAR) - 1 AS growth COMMENT 'Year on year',
                     PERIOD_TO_DATE(spend, fiscal_year) AS spend_to_date COMMENT 'Since 1 April',
                     ROLLING(new_customers, 12, MONTH) AS joined_in_12_months,
                     SHARE(deposits, staff) AS share_of_deposits)\
          """,
          "CREATE ROLLUP accounts_daily ON accounts GROUP BY day, region");

  public static final String QUERY =
      """
      SELECT region, fiscal_year, MEASURE(new_customers) AS new_customers,
             round(MEASURE(cost_per_customer), 2) AS cost_per_customer,
             round(100 * MEASURE(growth), 1) AS growth_percent
      FROM accounts WHERE fiscal_year IN (2020, 2021)
      GROUP BY 1, 2 ORDER BY 1, 2
      """;

  private AccountsCube() {}
}
