package io.cuboid.database.system;

import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.vector.Batch;
import io.cuboid.spi.vector.BatchBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small table about the database itself, made when it is read. */
public record SystemTable(
    String name, List<Column> columns, Function<NameFilter, Stream<Row>> rows) {
  /** What a query's conditions say about a value of a text column, which is given by name. */
  public interface NameFilter {
    /** Whether the query can want rows with this value at all. */
    boolean test(String column, String value);

    /** Whether the query asks for just this value. */
    boolean names(String column, String value);
  }

  /** One value for each column, as {@link io.cuboid.spi.type.Values} describes it. */
  public record Row(List<@Nullable Object> values) {
    public static Row of(@Nullable Object... values) {
      return new Row(Arrays.asList(values));
    }
  }

  /** Text columns that are never NULL. */
  public static List<Column> texts(String... names) {
    return Stream.of(names).map(name -> new Column(name, Type.VARCHAR, false)).toList();
  }

  /** Columns from a list such as {@code id BIGINT, name}, where one without a type is text. */
  public static List<Column> declared(String columns) {
    Map<String, Type> types =
        Map.of(
            "BOOLEAN",
            Type.BOOLEAN,
            "INTEGER",
            Type.INTEGER,
            "BIGINT",
            Type.BIGINT,
            "DOUBLE",
            Type.DOUBLE,
            "TIMESTAMP",
            Type.TIMESTAMP);
    return Stream.of(columns.split(", ", -1))
        .map(column -> column.split(" ", -1))
        .map(
            words ->
                new Column(
                    words[0],
                    words.length == 1 ? Type.VARCHAR : Objects.requireNonNull(types.get(words[1]))))
        .toList();
  }

  /** The rows as one batch. */
  public static Batch batch(List<Column> columns, List<Row> rows) {
    BatchBuilder builder =
        new BatchBuilder(columns.stream().map(Column::type).toList(), rows.size());
    for (Row row : rows) {
      for (int field = 0; field < columns.size(); field++) {
        builder.column(field).append(row.values().get(field));
      }
      builder.endRow();
    }
    return builder.build();
  }
}
