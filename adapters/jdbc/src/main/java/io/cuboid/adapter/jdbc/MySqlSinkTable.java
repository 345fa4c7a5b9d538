package io.cuboid.adapter.jdbc;

import io.cuboid.spi.change.SinkTable;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A MySQL table that a Flink job fills. Its comment names its owner. */
record MySqlSinkTable(JdbcSource source, String table, String mark) implements SinkTable {
  /** The most characters in a key. An index may take 3,072 bytes, and a character four. */
  private static final int KEY_CHARACTERS = 700;

  @Override
  public boolean exists() {
    Optional<String> comment = comment();
    if (comment.isPresent() && !comment.get().equals(mark)) {
      throw SqlState.ALREADY_EXISTS.error(
          "The table '%s' exists and is not this wide table's; Cuboid takes over no table"
              .formatted(table));
    }
    return comment.isPresent();
  }

  @Override
  public void create(List<Column> columns, List<String> key, String changedAt) {
    Dialect dialect = source.dialect();
    // Keys that differ by case or by trailing spaces are different keys.
    String collation =
        source.sessions().lookUp(MySqlCatalog::isMariaDb)
            ? "utf8mb4_nopad_bin"
            : "utf8mb4_0900_bin";
    String declarations =
        columns.stream()
            .map(
                column ->
                    dialect.quote(column.name())
                        + " "
                        + type(
                            column.type(),
                            key.contains(column.name()) ? KEY_CHARACTERS / key.size() : 0))
            .collect(Collectors.joining(", "));
    drop();
    write(
        "CREATE TABLE %s (%s, %s TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), PRIMARY KEY (%s)) CHARSET utf8mb4 COLLATE %s COMMENT '%s'"
            .formatted(
                dialect.quote(table),
                declarations,
                dialect.quote(changedAt),
                key.stream().map(dialect::quote).collect(Collectors.joining(", ")),
                collation,
                mark));
  }

  @Override
  public void drop() {
    if (comment().equals(Optional.of(mark))) {
      write("DROP TABLE " + source.dialect().quote(table));
    }
  }

  private static String type(Type type, int keyLength) {
    return switch (type.kind()) {
      case BOOLEAN -> "BIT(1)";
      case REAL -> "FLOAT";
      case TIMESTAMP -> "DATETIME(6)";
      case VARCHAR -> keyLength > 0 ? "VARCHAR(" + keyLength + ")" : "LONGTEXT";
      case VARBINARY -> keyLength > 0 ? "VARBINARY(" + keyLength + ")" : "LONGBLOB";
      default -> type.toString();
    };
  }

  private Optional<String> comment() {
    return source.sessions().lookUp(connection -> MySqlCatalog.comment(connection, table));
  }

  private void write(String sql) {
    source
        .sessions()
        .lookUp(
            connection -> {
              JdbcStatements.execute(
                  connection,
                  List.of(
                      "SET SESSION TRANSACTION READ WRITE",
                      sql,
                      "SET SESSION TRANSACTION READ ONLY"));
              return true;
            });
  }
}
