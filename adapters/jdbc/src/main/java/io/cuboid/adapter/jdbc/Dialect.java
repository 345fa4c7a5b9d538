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
 * One kind of server: how it spells what has Cuboid's meaning. The defaults are standard SQL. In a
 * form, {@code @} stands for the operand.
 */
interface Dialect {
  Set<DialectFeature> features();

  default boolean has(DialectFeature feature) {
    return features().contains(feature);
  }

  /** Those beyond the url, the login and the timeout. */
  default Set<String> options() {
    return Set.of();
  }

  /** Checks the definition, and reaches no server. */
  Connector connector(SourceDefinition definition);

  /** The zone in which its instants read. */
  default ZoneId zone(SourceDefinition definition) {
    return definition.zone();
  }

  List<String> tableNames(Connection connection) throws SQLException;

  /** What a column of this type becomes, with its instants read in {@code zone}. */
  RemoteColumn column(DeclaredColumn declared, ZoneId zone);

  /** The columns of what may follow FROM. */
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

  /** A constant that compares by code point. */
  default String text(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  default String bytes(byte[] value) {
    return "X'" + HexFormat.of().formatHex(value) + "'";
  }

  /** A number or NULL as standard SQL spells it, in a form that has the type. */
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
   * The form of a part of a date or timestamp ({@code year}), of a timestamp's {@code date}, or of
   * its start of a unit ({@code start of month}).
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
   * A DATE as days since 1970, a TIMESTAMP as microseconds and a TIME as text, so that no driver
   * applies the JVM's zone; any other value as it is.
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

  /** The longest value that the server tells apart from all others when it groups or sorts. */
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

  /** How many rows the driver takes in one step. */
  default int fetchRows() {
    return 2048;
  }
}
