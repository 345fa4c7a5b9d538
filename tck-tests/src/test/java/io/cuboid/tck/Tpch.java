package io.cuboid.tck;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** TPC-H's tables and query texts, which are those of io.trino.tpch. */
public final class Tpch {
  public static final int QUERIES = 22;

  /** Comments are cut from a pool of text, whose standard 300 MB would take long to make. */
  private static final int TEXT_POOL_BYTES = 4 << 20;

  private Tpch() {}

  /** A table's rows in a file, with a header and {@code |} between the values. */
  public record TableFile(String name, String columns, Path file) {
    public String create() {
      return "CREATE TABLE %s (%s)".formatted(name, columns);
    }

    public String insert() {
      return "INSERT INTO %s SELECT * FROM read_csv('%s', trim => 'false', types => '%s')"
          .formatted(name, file, columns);
    }
  }

  public static List<TableFile> generate(double scale, Path folder) throws IOException {
    Distributions words = Distributions.getDefaultDistributions();
    TextPool text = new TextPool(TEXT_POOL_BYTES, words);
    return List.of(
        write(TpchTable.REGION, new RegionGenerator(words, text), folder),
        write(TpchTable.NATION, new NationGenerator(words, text), folder),
        write(TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, text), folder),
        write(TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, text), folder),
        write(TpchTable.PART, new PartGenerator(scale, 1, 1, words, text), folder),
        write(TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, text), folder),
        write(TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, text), folder),
        write(TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, text), folder));
  }

  /** The views that a query needs, and then the query. */
  public static List<String> statements(int number) throws IOException {
    try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      String sql =
          new String(text.readAllBytes(), UTF_8)
              .replaceAll("(?m)^--.*", "")
              .replaceAll("decimal '([0-9.]+)'", "$1"); // Trino's own form of a literal.
      return List.of(sql.strip().split(";"));
    }
  }

  private static <E extends TpchEntity> TableFile write(
      TpchTable<E> table, Iterable<E> rows, Path folder) throws IOException {
    String name = table.getTableName();
    Path file = folder.resolve(name + ".tbl");
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write(table.getColumns().stream().map(TpchColumn::getColumnName).collect(joining("|")));
      for (E row : rows) {
        String line = row.toLine();
        out.append('\n').write(line, 0, line.length() - "|".length());
      }
    }
    String columns =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + type(column))
            .collect(joining(", "));
    return new TableFile(name, columns, file);
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DOUBLE -> "DECIMAL(15,2)";
      case DATE -> "DATE";
      case VARCHAR -> "VARCHAR";
    };
  }
}
