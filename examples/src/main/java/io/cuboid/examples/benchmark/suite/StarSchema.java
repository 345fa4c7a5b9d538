package io.cuboid.examples.benchmark.suite;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** The Star Schema Benchmark of O'Neil, O'Neil and Chen, at its scale factor 5. */
public final class StarSchema implements Suite {
  private static final int LINES = 30_000_000;
  private static final int CUSTOMERS = 150_000;
  private static final int SUPPLIERS = 10_000;
  private static final int PARTS = 600_000;

  private static final List<LocalDate> DAYS =
      LocalDate.of(1992, 1, 1).datesUntil(LocalDate.of(1999, 1, 1)).toList();

  /** No order is placed in the calendar's last days, so that each is due within it. */
  private static final int ORDER_DAYS = DAYS.size() - 151;

  private static final List<String> REGIONS =
      List.of("AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST");

  /** Five for each region, in the regions' order. */
  private static final List<String> NATIONS =
      List.of(
          ("ALGERIA,ETHIOPIA,KENYA,MOROCCO,MOZAMBIQUE,ARGENTINA,BRAZIL,CANADA,PERU,UNITED STATES,"
                  + "CHINA,INDIA,INDONESIA,JAPAN,VIETNAM,FRANCE,GERMANY,ROMANIA,RUSSIA,"
                  + "UNITED KINGDOM,EGYPT,IRAN,IRAQ,JORDAN,SAUDI ARABIA")
              .split(","));

  private static final List<String> SEGMENTS =
      List.of("AUTOMOBILE", "BUILDING", "FURNITURE", "HOUSEHOLD", "MACHINERY");
  private static final List<String> PRIORITIES =
      List.of("1-URGENT", "2-HIGH", "3-MEDIUM", "4-NOT SPECIFIED", "5-LOW");
  private static final List<String> SHIP_MODES =
      List.of("AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK");

  private static final Table LINEORDER =
      new Table(
          "lineorder",
          """
          lo_orderkey BIGINT, lo_linenumber INTEGER, lo_custkey INTEGER, lo_partkey INTEGER,
          lo_suppkey INTEGER, lo_orderdate INTEGER, lo_orderpriority VARCHAR,
          lo_shippriority INTEGER, lo_quantity INTEGER, lo_extendedprice INTEGER,
          lo_ordtotalprice INTEGER, lo_discount INTEGER, lo_revenue INTEGER, lo_supplycost INTEGER,
          lo_tax INTEGER, lo_commitdate INTEGER, lo_shipmode VARCHAR""");
  private static final Table CUSTOMER =
      new Table(
          "customer",
          "c_custkey INTEGER, c_name VARCHAR, c_address VARCHAR, c_city VARCHAR, c_nation VARCHAR,"
              + " c_region VARCHAR, c_phone VARCHAR, c_mktsegment VARCHAR");
  private static final Table SUPPLIER =
      new Table(
          "supplier",
          "s_suppkey INTEGER, s_name VARCHAR, s_address VARCHAR, s_city VARCHAR, s_nation VARCHAR,"
              + " s_region VARCHAR, s_phone VARCHAR");
  private static final Table PART =
      new Table(
          "part",
          "p_partkey INTEGER, p_name VARCHAR, p_mfgr VARCHAR, p_category VARCHAR, p_brand VARCHAR,"
              + " p_size INTEGER");
  private static final Table DATES =
      new Table(
          "dates",
          "d_datekey INTEGER, d_date DATE, d_year INTEGER, d_yearmonthnum INTEGER,"
              + " d_yearmonth VARCHAR, d_weeknuminyear INTEGER");

  @Override
  public List<Table> tables() {
    return List.of(LINEORDER, CUSTOMER, SUPPLIER, PART, DATES);
  }

  @Override
  public List<Query> queries(Connection loaded) throws IOException {
    return QueryFile.read("star-schema.sql");
  }

  @Override
  public void generate(double scale, Path folder) throws IOException {
    SplittableRandom random = new SplittableRandom(1992);
    try (RowWriter out = new RowWriter(CUSTOMER, folder)) {
      for (int key = 1; key <= scaled(CUSTOMERS, scale); key++) {
        addCompany(out, "Customer", key, random).add(pick(SEGMENTS, random)).endRow();
      }
    }
    try (RowWriter out = new RowWriter(SUPPLIER, folder)) {
      for (int key = 1; key <= scaled(SUPPLIERS, scale); key++) {
        addCompany(out, "Supplier", key, random).endRow();
      }
    }
    try (RowWriter out = new RowWriter(PART, folder)) {
      writeParts(out, scaled(PARTS, scale), random);
    }
    try (RowWriter out = new RowWriter(DATES, folder)) {
      writeDates(out);
    }
    try (RowWriter out = new RowWriter(LINEORDER, folder)) {
      int left = scaled(LINES, scale);
      for (int order = 1; left > 0; order++) {
        int lines = Math.min(left, 1 + random.nextInt(7));
        writeOrder(out, order, lines, scale, random);
        left -= lines;
      }
    }
  }

  private static RowWriter addCompany(
      RowWriter out, String kind, int key, SplittableRandom random) {
    int nation = random.nextInt(NATIONS.size());
    return out.add(key)
        .add(String.format(Locale.ROOT, "%s#%09d", kind, key))
        .add(Long.toString(random.nextLong(Long.MAX_VALUE), Character.MAX_RADIX))
        .add(String.format("%-9.9s", NATIONS.get(nation)) + random.nextInt(10))
        .add(NATIONS.get(nation))
        .add(REGIONS.get(nation / 5))
        .add((10 + nation) + "-" + random.nextInt(100_000_000, 1_000_000_000));
  }

  private static void writeParts(RowWriter out, int parts, SplittableRandom random)
      throws IOException {
    Vocabulary words = new Vocabulary("lrmnstcbdgp", "eaoi");
    for (int key = 1; key <= parts; key++) {
      String maker = "MFGR#" + (1 + random.nextInt(5));
      String category = maker + (1 + random.nextInt(5));
      out.add(key)
          .add(words.word(random) + " " + words.word(random))
          .add(maker)
          .add(category)
          .add(category + (1 + random.nextInt(40)))
          .add(1 + random.nextInt(50))
          .endRow();
    }
  }

  private static void writeDates(RowWriter out) throws IOException {
    DateTimeFormatter month = DateTimeFormatter.ofPattern("MMMuuuu", Locale.US);
    for (LocalDate day : DAYS) {
      out.add(key(day))
          .add(day.toString())
          .add(day.getYear())
          .add(key(day) / 100)
          .add(month.format(day))
          .add(day.getDayOfYear() / 7 + 1)
          .endRow();
    }
  }

  /** Amounts are in cents, and discounts and taxes in percent. */
  private record Line(int part, int quantity, int discount, int tax) {
    int unitPrice() {
      return 90_000 + part / 10 % 20_001 + 100 * (part % 1_000);
    }

    int revenue() {
      return quantity * unitPrice() * (100 - discount) / 100;
    }
  }

  private static void writeOrder(
      RowWriter out, int order, int count, double scale, SplittableRandom random)
      throws IOException {
    Line[] lines = new Line[count];
    long total = 0;
    for (int index = 0; index < count; index++) {
      int part = 1 + random.nextInt(scaled(PARTS, scale));
      Line line = new Line(part, 1 + random.nextInt(50), random.nextInt(11), random.nextInt(9));
      total += line.revenue() * (100L + line.tax) / 100;
      lines[index] = line;
    }
    int customer = 1 + random.nextInt(scaled(CUSTOMERS, scale));
    int day = random.nextInt(ORDER_DAYS);
    String priority = pick(PRIORITIES, random);
    for (int index = 0; index < count; index++) {
      Line line = lines[index];
      out.add(order)
          .add(index + 1)
          .add(customer)
          .add(line.part)
          .add(1 + random.nextInt(scaled(SUPPLIERS, scale)))
          .add(key(DAYS.get(day)))
          .add(priority)
          .add(0)
          .add(line.quantity)
          .add((long) line.quantity * line.unitPrice())
          .add(total)
          .add(line.discount)
          .add(line.revenue())
          .add(line.unitPrice() * 6 / 10)
          .add(line.tax)
          .add(key(DAYS.get(day + random.nextInt(30, 91))))
          .add(pick(SHIP_MODES, random))
          .endRow();
    }
  }

  private static int key(LocalDate day) {
    return day.getYear() * 10_000 + day.getMonthValue() * 100 + day.getDayOfMonth();
  }

  private static int scaled(int rows, double scale) {
    return (int) Math.max(1, rows * scale);
  }

  private static String pick(List<String> values, SplittableRandom random) {
    return values.get(random.nextInt(values.size()));
  }
}
