package io.cuboid.adapter.jdbc;

import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.postgresql.PGConnection;

/** PostgreSQL. */
final class PostgreSqlDialect implements Dialect {
  private static final Set<DialectFeature> FEATURES =
      EnumSet.of(
          DialectFeature.EXPRESSIONS,
          DialectFeature.LIMITS,
          DialectFeature.NULL_ORDER,
          DialectFeature.JOINS,
          DialectFeature.FULL_JOINS,
          DialectFeature.SEVERAL_STATEMENTS,
          DialectFeature.RESIZES_FETCHES);

  /** The collation "C" compares bytes, which in UTF-8 is to compare code points. */
  private static final String BY_CODE_POINT = "(CAST(@ AS TEXT) COLLATE \"C\")";

  /**
   * The types, besides text and varchar, whose text has the same order as their values. Intervals,
   * enums, addresses and arrays are not among them.
   */
  private static final Set<String> ORDERED_AS_TEXT =
      Set.of(
          "bpchar",
          "char",
          "name",
          "citext",
          "unknown",
          "uuid",
          "bit",
          "varbit",
          "macaddr",
          "macaddr8");

  /** A count of the currency's smallest unit, in 64 bits. */
  private static final int MONEY_DIGITS = 19;

  private final NumberScale numberScale;

  PostgreSqlDialect(SourceDefinition definition) {
    numberScale = NumberScale.of(definition);
  }

  @Override
  public Set<DialectFeature> features() {
    return FEATURES;
  }

  @Override
  public Set<String> options() {
    return Set.of(NumberScale.OPTION);
  }

  @Override
  public Connector connector(SourceDefinition definition) {
    return new PostgreSqlConnector(definition);
  }

  @Override
  public List<String> tableNames(Connection connection) throws SQLException {
    return JdbcStatements.column(
        connection,
        "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'f')"
            + " AND pg_table_is_visible(oid) AND relnamespace <> 'pg_catalog'::regnamespace ORDER BY 1",
        1);
  }

  @Override
  public List<RemoteColumn> columns(Connection connection, String from, ZoneId zone)
      throws SQLException {
    boolean utf8 = "UTF8".equals(((PGConnection) connection).getParameterStatus("server_encoding"));
    List<RemoteColumn> columns = new ArrayList<>();
    for (DeclaredColumn declared : DeclaredColumn.of(connection, from)) {
      columns.add(
          column(
              declared.typeName().equals("money") ? money(declared.name(), connection) : declared,
              zone));
    }
    return columns.stream()
        .map(
            each ->
                utf8 || !each.column().type().equals(Type.VARCHAR)
                    ? each
                    : RemoteColumn.opaque(each.column(), each.reference(), each.valueForm())
                        .textOf(each.unorderedType()))
        .toList();
  }

  /** The server's lc_monetary decides its digits after the point. */
  private static DeclaredColumn money(String name, Connection connection) throws SQLException {
    int scale =
        Integer.parseInt(JdbcStatements.value(connection, "SELECT scale(0::money::numeric)"));
    return new DeclaredColumn(name, "money", Types.NUMERIC, MONEY_DIGITS, scale, true);
  }

  @Override
  public RemoteColumn column(DeclaredColumn declared, ZoneId zone) {
    String name = quote(declared.name());
    Function<Type, RemoteColumn> plain = type -> RemoteColumn.plain(declared.as(type), name, "@");
    return switch (declared.typeName()) {
      case "bool" -> plain.apply(Type.BOOLEAN);
      case "int2", "smallserial" -> plain.apply(Type.SMALLINT);
      case "int4", "serial" -> plain.apply(Type.INTEGER);
      case "int8", "bigserial" -> plain.apply(Type.BIGINT);
      case "numeric" -> plain.apply(declared.decimal(numberScale));
      case "money" ->
          RemoteColumn.plain(
              declared.as(Type.decimal(MONEY_DIGITS, declared.scale())),
              name,
              "CAST(@ AS NUMERIC)");
      case "oid" -> RemoteColumn.plain(declared.as(Type.BIGINT), name, "CAST(@ AS BIGINT)");
      case "float4" -> RemoteColumn.plain(declared.as(Type.REAL), name, cast("@", Type.DOUBLE));
      case "float8" -> plain.apply(Type.DOUBLE);
      case "date" -> plain.apply(Type.DATE);
      case "time" -> plain.apply(Type.TIME);
      case "timestamp" -> plain.apply(Type.TIMESTAMP);
      case "timestamptz" ->
          RemoteColumn.plain(declared.as(Type.TIMESTAMP), name, "(@ AT TIME ZONE 'UTC')")
              .servedByIndex()
              .inZone(zone);
      case "bytea" -> plain.apply(Type.VARBINARY);
      case "text", "varchar" ->
          RemoteColumn.compared(declared.as(Type.VARCHAR), name, "@", "(@ COLLATE \"C\")");
      default ->
          RemoteColumn.compared(declared.as(Type.VARCHAR), name, "CAST(@ AS TEXT)", BY_CODE_POINT)
              .textOf(ORDERED_AS_TEXT.contains(declared.typeName()) ? null : declared.typeName());
    };
  }

  @Override
  public List<String> indexedColumns(Connection connection, String table) throws SQLException {
    return JdbcStatements.column(
        connection,
        "SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]"
            + " WHERE indrelid = to_regclass(%s) ORDER BY indisprimary DESC"
                .formatted(string(quote(table))),
        1);
  }

  @Override
  public OptionalLong estimatedRows(Connection connection, String table) throws SQLException {
    String sql =
        "SELECT reltuples::bigint FROM pg_class WHERE reltuples > 0 AND oid = to_regclass(%s)"
            .formatted(string(quote(table)));
    return JdbcStatements.column(connection, sql, 1).stream()
        .mapToLong(Long::parseLong)
        .findFirst();
  }

  @Override
  public String text(String value) {
    return "(" + string(value) + " COLLATE \"C\")";
  }

  @Override
  public Optional<String> collatedText(String value, RemoteColumn column) {
    return Optional.of(string(value));
  }

  @Override
  public String bytes(byte[] value) {
    return "decode('" + HexFormat.of().formatHex(value) + "', 'hex')";
  }

  @Override
  public String constant(String sql, Type type) {
    return type.isFloating() ? cast(sql, type) : Dialect.super.constant(sql, type);
  }

  @Override
  public Optional<String> dateForm(String function) {
    // It has no year 0: 1 BC is its year -1.
    return function.equals("year")
        ? Optional.of(
            "(CAST(EXTRACT(YEAR FROM @) AS BIGINT) + CAST(@ < DATE '0001-01-01' AS INTEGER))")
        : Dialect.super.dateForm(function);
  }

  @Override
  public String cast(String value, Type type) {
    String target =
        switch (type.kind()) {
          case TINYINT -> "SMALLINT";
          // Without limits, so that nothing is rounded.
          case DECIMAL -> "NUMERIC";
          case REAL, DOUBLE -> "DOUBLE PRECISION";
          case VARBINARY -> "BYTEA";
          default -> type.toString();
        };
    return "CAST(" + value + " AS " + target + ")";
  }

  @Override
  public String sum(String quantifier, String value, Type type) {
    return "SUM(" + quantifier + value + ")";
  }

  @Override
  public String extreme(String function, String value, Type type) {
    if (type.equals(Type.VARBINARY)) {
      throw new UnsupportedPushdown("the server has no " + function + " of bytes");
    }
    String ofTruth = function.equals("MIN") ? "bool_and" : "bool_or";
    return (type.equals(Type.BOOLEAN) ? ofTruth : function) + "(" + value + ")";
  }

  @Override
  public String instant(String utc, ZoneId zone) {
    return "(" + cast(utc, Type.TIMESTAMP) + " AT TIME ZONE 'UTC')";
  }

  @Override
  public String forTransfer(String value, Type type) {
    return switch (type.kind()) {
      case DATE -> "(" + value + " - DATE '1970-01-01')";
      // In two parts, since before version 14 an epoch was a double.
      case TIMESTAMP ->
          ("(CAST(EXTRACT(EPOCH FROM date_trunc('minute', @)) AS BIGINT) * 1000000"
                  + " + CAST(EXTRACT(MICROSECONDS FROM @) AS BIGINT))")
              .replace("@", value);
      case TIME -> "CAST(" + value + " AS TEXT)";
      default -> value;
    };
  }

  private static String string(String value) {
    if (value.indexOf('\0') >= 0) {
      throw new UnsupportedPushdown("the server's text cannot hold the character U+0000");
    }
    return "'" + value.replace("'", "''") + "'";
  }
}
