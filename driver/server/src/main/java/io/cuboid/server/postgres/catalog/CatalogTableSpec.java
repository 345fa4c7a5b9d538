package io.cuboid.server.postgres.catalog;

import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of one {@code pg_catalog} table, apart from any statement.
 *
 * @param usual each column's default value
 * @param key the column on which a filter can be pushed down, or the empty text
 */
record CatalogTableSpec(
    String name, List<Column> columns, List<@Nullable Object> usual, String key, Rows rows) {

  /** Makes the rows whose key is wanted. Each gives some columns' values by name. */
  interface Rows {
    Stream<Map<String, Object>> of(PgCatalog catalog, LongPredicate wanted);
  }

  /**
   * A table without rows. Its columns are written {@code name=default}, where the default also
   * tells the type: a number, a boolean or else text. Without one, a column is NULL text.
   */
  static CatalogTableSpec of(String name, String written) {
    List<Column> columns = new ArrayList<>();
    List<@Nullable Object> usual = new ArrayList<>();
    for (String column : written.strip().split("\\s+", -1)) {
      String[] parts = column.split("=", -1);
      Object value = parts.length == 1 ? null : value(parts[1]);
      Type type =
          value instanceof Long
              ? Type.INTEGER
              : value instanceof Boolean ? Type.BOOLEAN : Type.VARCHAR;
      columns.add(new Column(parts[0], type));
      usual.add(value);
    }
    return new CatalogTableSpec(name, columns, usual, "", (catalog, wanted) -> Stream.empty());
  }

  private static Object value(String text) {
    if (text.matches("-?\\d+")) {
      return Long.valueOf(text);
    }
    return text.equals("true") || text.equals("false") ? Boolean.valueOf(text) : text;
  }

  CatalogTableSpec holding(Function<PgCatalog, Stream<Map<String, Object>>> all) {
    return holding("", (catalog, wanted) -> all.apply(catalog));
  }

  CatalogTableSpec holding(String keyColumn, Rows some) {
    return new CatalogTableSpec(name, columns, usual, keyColumn, some);
  }

  /** The value of a column in a row. */
  @Nullable Object value(Map<String, Object> row, int field) {
    Object given = row.get(columns.get(field).name());
    if (given instanceof Integer number) {
      return number.longValue();
    }
    return given != null ? given : usual.get(field);
  }
}
