package io.cuboid.tck.functions;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A column of awkward values. In {@code spelt} they are separated by bars; NULL is added. */
record EdgeColumn(String name, String type, String spelt) {
  private static final List<EdgeColumn> KINDS =
      List.of(
          new EdgeColumn("bool", "BOOLEAN", "true|false"),
          new EdgeColumn("tiny", "TINYINT", "0|1|-1|7|127|-128"),
          new EdgeColumn("small", "INTEGER", "0|1|2|3|5|20|-1|-2|-3|-20"),
          new EdgeColumn("int", "INTEGER", "0|1|-1|15|-25|46341|2147483647|-2147483648"),
          new EdgeColumn(
              "big",
              "BIGINT",
              "0|3|-1|-15|3037000500|9007199254740993|9223372036854775807|-9223372036854775808"),
          new EdgeColumn(
              "money", "DECIMAL(8,2)", "0|0.01|-0.5|1.25|2.5|-2.55|127.5|999999.99|-999999.99"),
          new EdgeColumn(
              "wide",
              "DECIMAL(38,4)",
              "0|-0.0001|2.5|-1.005|922337203685477.5807|-922337203685477.5808|12345678901234567890.1235|9999999999999999999999999999999999.4999|-9999999999999999999999999999999999.4999"),
          new EdgeColumn("real", "REAL", "0|0.5|-1.5|2.5|0.1|16777216|3e38"),
          new EdgeColumn(
              "dbl",
              "DOUBLE",
              "0|-0.0|0.5|1|-1.5|2.5|8|0.1|1.005|-1234.5678|1e15|1e-300|1e300|inf|-inf|nan"),
          new EdgeColumn(
              "text",
              "VARCHAR",
              "| |a|A|ab|aaa|  a b  |a,b,,c|Hello, World|Éé|中文a|😀|a😀b😀|ｚ|100%|a_b|a\\b|it''s"),
          new EdgeColumn(
              "like", "VARCHAR", "|%|_|a%|%a|%a%|_%_|a_b%|%😀|%b_|é%|100!%|a!_b|%,%,%|a\\b"),
          new EdgeColumn(
              "regex", "VARCHAR", "|a|^a|b$|a*|(a)(b)?|.|\\s+|[A-Z]\\w+|😀|(?i)é|^$|,?|("),
          new EdgeColumn(
              "numeral",
              "VARCHAR",
              "|0|-0|12| 7 |+5|-128|128|2.5|-2.5|.5|5.|1e2|1.5e-1|1_000|0.005|9223372036854775807|9223372036854775808|123456789012345678901234.5|1,5|1d|abc|-|."),
          new EdgeColumn(
              "stamp",
              "VARCHAR",
              "|2024-02-29|2023-02-29|2024-1-5|2024/01/05| 2024-01-05|2024-13-01|2024-01-05 10:11|2024-01-05T10:11:12.5|2024-01-05 23:59:59.9999999|2024-01-05 10:11:12+00:00|2024-01-05 10:11:12Z|2024-01-05 10:61:00|2024-01-05 x|20240105"),
          new EdgeColumn(
              "date",
              "DATE",
              "1970-01-01|1969-12-31|2000-01-01|2020-01-31|2020-02-29|2021-01-03|2024-12-30|2023-03-31|1600-03-01|9999-12-31"),
          new EdgeColumn("time", "TIME", "00:00:00|09:05:01.25|12:00:00|23:59:59.999999"),
          new EdgeColumn(
              "ts",
              "TIMESTAMP",
              "1970-01-01 00:00:00|1969-12-31 23:59:59.5|2020-01-31 12:00:00|2020-02-29 23:59:59.999999|2021-01-03 00:30:00|2024-12-30 13:05:09.012|1600-03-01 01:02:03|9999-12-31 23:59:59"),
          new EdgeColumn(
              "unit",
              "VARCHAR",
              "microsecond|millisecond|second|minute|HOUR|day|days|week|month|quarter|year|decade|century|fortnight"));

  /** Two columns of each kind, such as {@code text1} and {@code text2}. */
  static List<EdgeColumn> all() {
    List<EdgeColumn> columns = new ArrayList<>();
    for (EdgeColumn kind : KINDS) {
      columns.add(new EdgeColumn(kind.name + 1, kind.type, kind.spelt));
      columns.add(new EdgeColumn(kind.name + 2, kind.type, kind.spelt));
    }
    return columns;
  }

  /** So many SQL constants, in which every value occurs. */
  List<String> constants(int rows, Random random) {
    String[] values = spelt.split("\\|", -1);
    List<String> constants = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      int index = row % (values.length + 1);
      String value = index == values.length ? "NULL" : "'" + values[index] + "'";
      constants.add("CAST(" + value + " AS " + type + ")");
    }
    Collections.shuffle(constants, random);
    return constants;
  }
}
