package io.cuboid.examples.benchmark.suite;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The group-by task of H2O's database-like operations benchmark: uniform, unsorted, no NULLs. */
public final class H2oGroupBy implements Suite {
  private static final int ROWS = 10_000_000;

  /** The values of a small key, and the rows for each value of a large one. */
  private static final int K = 100;

  private static final Table X =
      new Table(
          "x",
          "id1 VARCHAR, id2 VARCHAR, id3 VARCHAR, id4 INTEGER, id5 INTEGER, id6 INTEGER,"
              + " v1 INTEGER, v2 INTEGER, v3 DOUBLE");

  @Override
  public List<Table> tables() {
    return List.of(X);
  }

  @Override
  public List<Query> queries(Connection loaded) throws IOException {
    return QueryFile.read("h2o-group-by.sql");
  }

  @Override
  public void generate(double scale, Path folder) throws IOException {
    int rows = (int) Math.max(K, ROWS * scale);
    String[] small = ids("id%03d", K);
    String[] large = ids("id%010d", rows / K);
    SplittableRandom random = new SplittableRandom(108);
    try (RowWriter out = new RowWriter(X, folder)) {
      for (int row = 0; row < rows; row++) {
        out.add(small[random.nextInt(K)])
            .add(small[random.nextInt(K)])
            .add(large[random.nextInt(large.length)])
            .add(1 + random.nextInt(K))
            .add(1 + random.nextInt(K))
            .add(1 + random.nextInt(large.length))
            .add(1 + random.nextInt(5))
            .add(1 + random.nextInt(15))
            .add(BigDecimal.valueOf(random.nextInt(100_000_000), 6).toPlainString())
            .endRow();
      }
    }
  }

  private static String[] ids(String format, int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(id -> String.format(Locale.ROOT, format, id))
        .toArray(String[]::new);
  }
}
