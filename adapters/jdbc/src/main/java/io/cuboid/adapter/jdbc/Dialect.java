package io.cuboid.adapter.jdbc;

import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One kind of server, and how to write SQL for it that means exactly what it does in Cuboid. The
 * defaults are standard SQL. A form is a template of SQL, in which {@code @} stands for the
 * operand.
 */
interface Dialect {
  Set<DialectFeature> features();

  default boolean has(DialectFeature feature) {
    return features().contains(feature);
  }

  /** The source options that it takes besides the URL, the login and the timeout. */
  default Set<String> options() {
    return Set.of();
  }

  /** Checks the definition, and reaches no server. */
  Connector connector(SourceDefinition definition);

  /** The zone in which the server's instants are shown as timestamps. */
  default ZoneId zone(SourceDefinition definition) {
    return definition.zone();
  }

  List<String> tableNames(Connection connection) throws SQLException;

  /** What a column of this type becomes, with its instants read in {@code zone}. */
  RemoteColumn column(DeclaredColumn declared, ZoneId zone);

  /** The columns of {@code from}, which is a table or a derived table. */
  default List<RemoteColumn> columns(Connection connection, String from, ZoneId zone)
      throws SQLException {
    return DeclaredColumn.of(connection, from).stream().map(each -> column(each, zone)).toList();
  }

  default List<RemoteColumn> tableColumns(Connection connection, String table, ZoneId zone)
      throws SQLException {
    return columns(connection, table(table), zone);
  }

  /** The columns that indexes start with, the primary key's first. */
  default List<String> indexedColumns(Connection connection, String table) throws SQLException {
    return List.of();
  }

  default OptionalLong estimatedRows(Connection connection, String table) throws SQLException {
    return OptionalLong.empty();
  }

  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  default String table(String name) {
    return quote(name);
  }

  /** A text literal that compares by code point. */
  default String text(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  default String bytes(byte[] value) {
    return "X'" + HexFormat.of().formatHex(value) + "'";
  }

  /** A number or NULL, given in standard SQL, written so that it has the type on the server. */
  default String constant(String sql, Type type) {
    return sql.equals("NULL") && !type.equals(Type.NULL) ? cast(sql, type) : sql;
  }

  /** A constant in a column's own collation, if it is sure to convert to the column's charset. */
  default Optional<String> collatedText(String value, RemoteColumn column) {
    return Optional.of(text(value));
  }

  /** A match of text with a pattern that has no escape character. */
  default String like(String text, String pattern) {
    return text + " LIKE " + text(pattern.replace("!", "!!")) + " ESCAPE '!'";
  }

  /**
   * The form for a part of a date or timestamp ({@code year}), for a timestamp's {@code date}, or
   * for truncating it ({@code start of month}).
   */
  default Optional<String> dateForm(String function) {
    return switch (function) {
      case "year", "quarter", "month", "day", "hour", "minute" ->
          Optional.of("CAST(EXTRACT(" + function.toUpperCase(Locale.ROOT) + " FROM @) AS BIGINT)");
      case "date" -> Optional.of("CAST(@ AS DATE)");
      case "start of year", "start of quarter", "start of month", "start of day", "start of hour" ->
          Optional.of("date_trunc('" + function.substring("start of ".length()) + "', @)");
      default -> Optional.empty();
    };
  }

  /** A conversion that changes no value, or one to DOUBLE. Every floating type is a DOUBLE. */
  default String cast(String value, Type type) {
    return "CAST(" + value + " AS " + (type.isFloating() ? Type.DOUBLE : type) + ")";
  }

  default String notDistinct(String left, String right) {
    return left + " IS NOT DISTINCT FROM " + right;
  }

  /** A sum that cannot overflow unnoticed; {@code quantifier} is empty or "DISTINCT ". */
  default String sum(String quantifier, String value, Type type) {
    Type wide = Type.decimal(Type.MAX_DIGITS, 0);
    return "SUM(" + quantifier + (type.equals(Type.BIGINT) ? cast(value, wide) : value) + ")";
  }

  /** The function is MIN or MAX. */
  default String extreme(String function, String value, Type type) {
    return function + "(" + value + ")";
  }

  default String plusSeconds(String timestamp, int seconds) {
    return "(" + timestamp + " + INTERVAL '" + seconds + "' SECOND)";
  }

  /** A TIMESTAMP constant in UTC, such that it compares with a bare column of instants. */
  default String instant(String utc, ZoneId zone) {
    return utc;
  }

  /** Fails if the server has only warned that the result, now read to its end, is not whole. */
  default void requireComplete(Statement statement) throws SQLException {}

  /**
   * A value as it is selected: a DATE as days since 1970, a TIMESTAMP as microseconds and a TIME as
   * text, so that no driver applies the JVM's zone; any other value as it is.
   */
  String forTransfer(String value, Type type);

  /** Reads a DATE or TIMESTAMP as {@link #forTransfer} wrote it. */
  default @Nullable Long readMoment(ResultSet row, int item, Type type) throws SQLException {
    long value = row.getLong(item);
    return row.wasNull() ? null : value;
  }

  default byte @Nullable [] readBytes(ResultSet row, int item) throws SQLException {
    return row.getBytes(item);
  }

  /**
   * The longest value, in bytes, that the server tells apart from all others when it groups or
   * sorts.
   */
  default int groupedBytes() {
    return Integer.MAX_VALUE;
  }

  /** What follows GROUP BY to spare the server a sort. */
  default String unordered() {
    return "";
  }

  default String limit(long offset, long count) {
    return " LIMIT " + count + (offset == 0 ? "" : " OFFSET " + offset);
  }

  /** The driver's fetch size, in rows. */
  default int fetchRows() {
    return 2048;
  }
}
