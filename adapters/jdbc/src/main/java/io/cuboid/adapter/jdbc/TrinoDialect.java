package io.cuboid.adapter.jdbc;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Trino. */
final class TrinoDialect extends EngineDialect {
  /** Keeps a connector from handing a comparison to a database that ignores case or spaces. */
  private static final String COMPARED_IN_TRINO = "(@ || '')";

  private static final int MICROSECOND_DIGITS = 6;

  private static final Pattern URL_ZONE = Pattern.compile("[?&]timezone=([^&]*)");

  TrinoDialect() {
    super(
        "io.trino.jdbc.TrinoDriver",
        List.of("SET TIME ZONE 'UTC'"),
        DialectFeature.TOTALS_NO_ROWS,
        DialectFeature.UNORDERED_NAN);
  }

  @Override
  public List<String> tableNames(Connection connection) throws SQLException {
    // A source that is only an engine needs no schema of its own.
    return connection.getSchema() == null
        ? List.of()
        : JdbcStatements.column(connection, "SHOW TABLES", 1);
  }

  @Override
  public ZoneId zone(SourceDefinition definition) {
    Matcher named = URL_ZONE.matcher(definition.option("url").orElseThrow());
    return ServerUrl.zone(named.results().map(zone -> zone.group(1)).findFirst(), definition);
  }

  @Override
  public RemoteColumn column(DeclaredColumn declared, ZoneId zone) {
    String name = quote(declared.name());
    Function<Type, RemoteColumn> plain = type -> RemoteColumn.plain(declared.as(type), name, "@");
    Column text = declared.as(Type.VARCHAR);
    Column timestamp = declared.as(Type.TIMESTAMP);
    String type = declared.typeName().replaceAll("\\(.*\\)", "");
    return switch (type) {
      case "boolean", "tinyint", "smallint", "integer", "bigint", "date", "varbinary" ->
          plain.apply(Type.of(Type.Kind.valueOf(type.toUpperCase(Locale.ROOT))));
      case "decimal" -> plain.apply(Type.decimal(declared.precision(), declared.scale()));
      // Adding zero makes -0.0 into 0.0.
      case "real" ->
          RemoteColumn.compared(declared.as(Type.REAL), name, "CAST(@ AS DOUBLE)", "(@ + 0e0)");
      case "double" -> RemoteColumn.compared(declared.as(Type.DOUBLE), name, "(@)", "(@ + 0e0)");
      case "time" -> RemoteColumn.plain(declared.as(Type.TIME), name, "CAST(@ AS TIME(6))");
      case "timestamp" ->
          RemoteColumn.plain(
              timestamp,
              name,
              declared.scale() > MICROSECOND_DIGITS ? "CAST(@ AS TIMESTAMP(6))" : "@");
      case "timestamp with time zone" ->
          RemoteColumn.plain(timestamp, name, "CAST(@ AT TIME ZONE 'UTC' AS TIMESTAMP(6))")
              .inZone(zone);
      case "varchar" -> RemoteColumn.compared(text, name, "@", COMPARED_IN_TRINO);
      case "char" -> RemoteColumn.plain(text, name, "rtrim(CAST(@ AS VARCHAR), ' ')");
      case "array", "map", "row", "json" ->
          RemoteColumn.opaque(text, name, "json_format(CAST(@ AS JSON))");
      default -> RemoteColumn.opaque(text, name, "CAST(@ AS VARCHAR)");
    };
  }

  @Override
  public String constant(String sql, Type type) {
    return type.kind() == Type.Kind.DECIMAL && !sql.equals("NULL")
        ? "DECIMAL '" + sql + "'"
        : super.constant(sql, type);
  }

  @Override
  public String cast(String value, Type type) {
    return type.equals(Type.TIMESTAMP) || type.equals(Type.TIME)
        ? "CAST(" + value + " AS " + type + "(6))"
        : super.cast(value, type);
  }

  @Override
  public String extreme(String function, String value, Type type) {
    return type.isFloating() && function.equals("MAX")
        ? "IF(bool_or(is_nan(%1$s)), nan(), MAX(%1$s))".formatted(value)
        : super.extreme(function, value, type);
  }

  @Override
  public String forTransfer(String value, Type type) {
    return switch (type.kind()) {
      case DATE -> "date_diff('day', DATE '1970-01-01', " + value + ")";
      // Its functions stop at milliseconds.
      case TIMESTAMP ->
          ("(date_diff('second', TIMESTAMP '1970-01-01 00:00:00', date_trunc('second', @)) * 1000000"
                  + " + CAST(substr(CAST(CAST(@ AS TIMESTAMP(6)) AS VARCHAR), -6) AS BIGINT))")
              .replace("@", value);
      case TIME -> "CAST(" + value + " AS VARCHAR)";
      default -> value;
    };
  }

  @Override
  public String limit(long offset, long count) {
    return (offset == 0 ? "" : " OFFSET " + offset)
        + (count == Plan.Limit.ALL ? "" : " LIMIT " + count);
  }
}
