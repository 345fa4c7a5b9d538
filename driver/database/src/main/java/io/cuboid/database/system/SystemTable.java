package io.cuboid.database.system;

import io.cuboid.database.execution.MaterializedRows.Row;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small table about the database itself, whose rows are made when it is read. */
public record SystemTable(
    String name, List<Column> columns, Function<NameFilter, Stream<Row>> rows) {
  /** What a query's conditions say about a value of a text column, which is given by name. */
  interface NameFilter {
    /** Whether the query can want rows with this value at all. */
    boolean test(String column, String value);

    /** Whether the query asks for just this value. */
    boolean names(String column, String value);
  }

  /** Takes the columns as {@link #declared} does. */
  SystemTable(String name, String columns, Function<NameFilter, Stream<Row>> rows) {
    this(name, declared(columns), rows);
  }

  /** Text columns that are never NULL. */
  public static List<Column> texts(String... names) {
    return Stream.of(names).map(name -> new Column(name, Type.VARCHAR, false)).toList();
  }

  /** Columns from a list such as {@code id BIGINT NOT NULL, name}. The default type is text. */
  public static List<Column> declared(String columns) {
    return Stream.of(columns.split(", ", -1)).map(SystemTable::column).toList();
  }

  private static Column column(String declaration) {
    String[] words = declaration.split(" ", -1);
    Type type =
        Stream.of(Type.BOOLEAN, Type.INTEGER, Type.BIGINT, Type.DOUBLE, Type.TIMESTAMP)
            .filter(each -> words.length > 1 && each.toString().equals(words[1]))
            .findFirst()
            .orElse(Type.VARCHAR);
    return new Column(words[0], type, !declaration.endsWith(" NOT NULL"));
  }

  static @Nullable String nullIfEmpty(String text) {
    return text.isEmpty() ? null : text;
  }
}
