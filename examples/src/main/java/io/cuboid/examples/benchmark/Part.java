package io.cuboid.examples.benchmark;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/** The parts of the benchmark, in the order in which they run. */
enum Part {
  LOAD("Loading customer", "1g"),
  SCANS("Cube work on customer, after a mixed warm-up", "4g"),
  WIDE("The wide-table query", "4g"),
  GROWTH("Ten times the rows", "1g"),
  EXTERNAL("The wide-table query under the hint external", "256m"),
  JOINS("A star join", "4g"),
  VIEWS("Page views", "4g"),
  H2O("H2O's group-by questions", "4g"),
  SSB("The Star Schema Benchmark", "4g"),
  TPCH("TPC-H", "4g"),
  TPCDS("TPC-DS", "4g"),
  CSV("A CSV file, loaded and in place", "1g"),
  CALLS("Rows, statements and starts", "1g"),
  PREPARED("Prepared statements and cached plans", "1g"),
  CATALOG("A catalog of 2,000 objects", "1g"),
  MEMORY("Work that is larger than memory", "512m"),
  CUBES("Cubes and rollups", "1g"),
  METRICS("Time metrics", "4g"),
  APPEND("Daily loads", "1g"),
  ENDURANCE("10,000 queries on 1,000 connections", "1g"),
  PAGE("The first 200 rows of SELECT *", "1g"),
  CROWD("50 clients of a server, during appends", "1g");

  private final String title;
  private final String heap;

  Part(String title, String heap) {
    this.title = title;
    this.heap = heap;
  }

  String title() {
    return title;
  }

  String heap() {
    return heap;
  }

  boolean isSuite() {
    return this == VIEWS || this == H2O || this == SSB || this == TPCH || this == TPCDS;
  }

  /** The other parts make their own tables, and need no {@link #LOAD} before them. */
  boolean readsCustomer() {
    return !isSuite() && this != PREPARED && this != CATALOG && this != METRICS;
  }

  void run(Data data, Duration crowdTime, Suites suites)
      throws SQLException, IOException, InterruptedException {
    switch (this) {
      case LOAD -> data.load();
      case SCANS -> CubeWork.run(data);
      case GROWTH -> WideTableQuery.growth(data);
      case WIDE -> WideTableQuery.mapped(data);
      case EXTERNAL -> WideTableQuery.external(data);
      case JOINS -> Joins.run(data);
      case VIEWS, H2O, SSB, TPCH, TPCDS -> suites.run(this, data);
      case CSV -> CsvWork.run(data);
      case CALLS -> Calls.run(data);
      case PREPARED -> PlanReuse.run(data);
      case CATALOG -> LargeCatalog.run(data);
      case MEMORY -> LargeWork.run(data);
      case CUBES -> Cubes.run(data);
      case METRICS -> TimeMetrics.run(data);
      case APPEND -> DailyLoad.run(data);
      case ENDURANCE -> Endurance.run(data);
      case PAGE -> FirstRows.run(data);
      case CROWD -> Crowd.run(data, crowdTime);
    }
  }
}
