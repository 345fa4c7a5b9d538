package io.cuboid.adapter.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.plan.Plan;
import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spark, through its Thrift server and Hive's driver. */
final class SparkDialect extends EngineDialect {
  /** Without these an overflow is NULL or wraps around, and a product may be rounded. */
  private static final List<String> SESSION =
      List.of(
          "SET spark.sql.session.timeZone=UTC",
          "SET spark.sql.ansi.enabled=true",
          "SET spark.sql.decimalOperations.allowPrecisionLoss=false",
          "SET spark.sql.groupByOrdinal=true",
          "SET spark.sql.variable.substitute=false");

  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d+),(\\d+)\\)");
  private static final Pattern QUOTABLE = Pattern.compile("[^'\\\\$\\p{Cc}]*");

  SparkDialect() {
    super("org.apache.hive.jdbc.HiveDriver", SESSION, DialectFeature.SUBSTITUTES_EQUALS);
  }

  @Override
  public List<String> tableNames(Connection connection) throws SQLException {
    return JdbcStatements.column(connection, "SHOW TABLES", 2);
  }

  /** The driver's own metadata does not tell an instant from a local timestamp. */
  @Override
  public List<RemoteColumn> columns(Connection connection, String from, ZoneId zone)
      throws SQLException {
    try (Statement statement = JdbcStatements.create(connection);
        ResultSet rows = statement.executeQuery("DESCRIBE QUERY SELECT * FROM " + from)) {
      List<RemoteColumn> columns = new ArrayList<>();
      while (rows.next()) {
        columns.add(
            column(
                new DeclaredColumn(rows.getString(1), rows.getString(2), Types.OTHER, 0, 0, true),
                zone));
      }
      return columns;
    }
  }

  @Override
  public RemoteColumn column(DeclaredColumn declared, ZoneId zone) {
    String name = quote(declared.name());
    Function<Type, RemoteColumn> plain = type -> RemoteColumn.plain(declared.as(type), name, "@");
    Matcher decimal = DECIMAL.matcher(declared.typeName());
    if (decimal.matches()) {
      return plain.apply(
          Type.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))));
    }
    Column text = declared.as(Type.VARCHAR);
    return switch (declared.typeName().replaceFirst("\\(\\d+\\)$", "")) {
      case "boolean" -> plain.apply(Type.BOOLEAN);
      case "tinyint" -> plain.apply(Type.TINYINT);
      case "smallint" -> plain.apply(Type.SMALLINT);
      case "int" -> plain.apply(Type.INTEGER);
      case "bigint" -> plain.apply(Type.BIGINT);
      // Adding zero makes -0.0 into 0.0, which IN and Parquet's statistics tell apart.
      case "float" ->
          RemoteColumn.compared(declared.as(Type.REAL), name, "CAST(@ AS DOUBLE)", "(@ + 0e0)");
      case "double" -> RemoteColumn.compared(declared.as(Type.DOUBLE), name, "(@)", "(@ + 0e0)");
      case "date" -> plain.apply(Type.DATE);
      case "timestamp" -> plain.apply(Type.TIMESTAMP).inZone(zone);
      case "timestamp_ntz" ->
          RemoteColumn.plain(declared.as(Type.TIMESTAMP), name, "CAST(@ AS TIMESTAMP)");
      case "binary" -> plain.apply(Type.VARBINARY);
      // The concat keeps Spark from handing a comparison to a database that ignores case.
      case "string", "varchar", "char" -> RemoteColumn.compared(text, name, "@", "concat(@, '')");
      default -> RemoteColumn.opaque(text, name, "CAST(@ AS STRING)");
    };
  }

  @Override
  public String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  @Override
  public String text(String value) {
    return QUOTABLE.matcher(value).matches()
        ? "'" + value + "'"
        : cast(bytes(value.getBytes(UTF_8)), Type.VARCHAR);
  }

  /** Spark hands a backslash on to a JDBC table unescaped. */
  @Override
  public Optional<String> collatedText(String value, RemoteColumn column) {
    return Optional.of(value).filter(QUOTABLE.asMatchPredicate()).map(this::text);
  }

  @Override
  public String like(String text, String pattern) {
    if (pattern.codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
      throw new UnsupportedPushdown(
          "the server splits a pattern's characters beyond U+FFFF in two");
    }
    return super.like(text, pattern);
  }

  @Override
  public String cast(String value, Type type) {
    return switch (type.kind()) {
      case VARCHAR -> "CAST(" + value + " AS STRING)";
      case VARBINARY -> "CAST(" + value + " AS BINARY)";
      case TIME -> throw new UnsupportedPushdown("the server has no TIME");
      default -> super.cast(value, type);
    };
  }

  @Override
  public String forTransfer(String value, Type type) {
    return switch (type.kind()) {
      case DATE -> "unix_date(" + value + ")";
      case TIMESTAMP -> "unix_micros(" + value + ")";
      default -> value;
    };
  }

  @Override
  public byte @Nullable [] readBytes(ResultSet row, int item) throws SQLException {
    // The driver has no getBytes.
    return (byte[]) row.getObject(item);
  }

  @Override
  public String limit(long offset, long count) {
    if (offset > Integer.MAX_VALUE
        || (count != Plan.Limit.ALL && count > Integer.MAX_VALUE - offset)) {
      throw new UnsupportedPushdown("the server counts rows only to " + Integer.MAX_VALUE);
    }
    return (count == Plan.Limit.ALL ? "" : " LIMIT " + count)
        + (offset == 0 ? "" : " OFFSET " + offset);
  }
}
