package io.cuboid.adapter.jdbc;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Any JDBC driver. Only exact numbers are trusted to compare, group and add as in Cuboid. */
final class GenericDialect implements Dialect {
  private static final String SCHEMA = "schema";

  /** Oracle's driver has its own codes for these. */
  private static final int BINARY_FLOAT = 100;

  private static final int BINARY_DOUBLE = 101;
  private static final int ORACLE_TIMESTAMP_WITH_ZONE = -101;
  private static final int ORACLE_TIMESTAMP_WITH_LOCAL_ZONE = -102;

  private final NumberScale numberScale;
  private final @Nullable String schema;

  /** The identifier quote, which the driver reports once it has connected. */
  private volatile String quoteMark = "\"";

  GenericDialect(SourceDefinition definition) {
    numberScale = NumberScale.of(definition);
    schema = definition.options().get(SCHEMA);
  }

  @Override
  public Set<DialectFeature> features() {
    return Set.of(DialectFeature.SEVERAL_STATEMENTS);
  }

  @Override
  public Set<String> options() {
    return Set.of(UserDriverConnector.PATH, UserDriverConnector.CLASS, SCHEMA, NumberScale.OPTION);
  }

  @Override
  public Connector connector(SourceDefinition definition) {
    return new UserDriverConnector(
        definition,
        Optional.empty(),
        connection -> {
          String mark = connection.getMetaData().getIdentifierQuoteString();
          quoteMark = mark == null || mark.isBlank() ? "" : mark;
          JdbcStatements.ifSupported(() -> connection.setReadOnly(true));
          // Nothing is ever committed.
          JdbcStatements.ifSupported(() -> connection.setAutoCommit(false));
          return connection;
        });
  }

  @Override
  public List<String> tableNames(Connection connection) throws SQLException {
    String wanted = schema(connection);
    List<String> names = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(connection.getCatalog(), wanted, "%", null)) {
      while (rows.next()) {
        // The driver took the schema as a pattern, so other schemas may have matched.
        String found = rows.getString("TABLE_SCHEM");
        String name = rows.getString("TABLE_NAME");
        if ((wanted == null || found == null || wanted.equals(found))
            && String.valueOf(rows.getString("TABLE_TYPE")).matches("(?i).*(TABLE|VIEW|SYNONYM)")) {
          names.add(name);
        }
      }
    }
    return names;
  }

  @Override
  public RemoteColumn column(DeclaredColumn declared, ZoneId zone) {
    Type type = type(declared);
    String name = quote(declared.name());
    RemoteColumn column =
        type.isExact()
            ? RemoteColumn.plain(declared.as(type), name, "@")
            : RemoteColumn.opaque(declared.as(type), name, "@");
    return isInstant(declared.jdbcType()) ? column.inZone(zone) : column;
  }

  private Type type(DeclaredColumn declared) {
    if (isInstant(declared.jdbcType())) {
      return Type.TIMESTAMP;
    }
    return switch (declared.jdbcType()) {
      case Types.BOOLEAN -> Type.BOOLEAN;
      case Types.BIT -> declared.precision() > 1 ? Type.VARCHAR : Type.BOOLEAN;
      // Some servers' TINYINT has no sign.
      case Types.TINYINT -> Type.SMALLINT;
      case Types.SMALLINT -> declared.signed() ? Type.SMALLINT : Type.INTEGER;
      case Types.INTEGER -> declared.signed() ? Type.INTEGER : Type.BIGINT;
      case Types.BIGINT -> declared.signed() ? Type.BIGINT : Type.decimal(20, 0);
      case Types.NUMERIC, Types.DECIMAL ->
          declared.typeName().equals("decfloat")
              ? numberScale.unlimited()
              : declared.decimal(numberScale);
      case Types.REAL, BINARY_FLOAT -> Type.REAL;
      case Types.FLOAT, Types.DOUBLE, BINARY_DOUBLE -> Type.DOUBLE;
      case Types.DATE -> Type.DATE;
      case Types.TIME -> Type.TIME;
      case Types.TIMESTAMP -> Type.TIMESTAMP;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          declared.typeName().equals("uuid") ? Type.VARCHAR : Type.VARBINARY;
      default -> Type.VARCHAR;
    };
  }

  @Override
  public List<String> indexedColumns(Connection connection, String table) {
    List<String> first = new ArrayList<>();
    JdbcStatements.ifSupported(
        () -> {
          try (ResultSet rows =
              connection
                  .getMetaData()
                  .getPrimaryKeys(connection.getCatalog(), schema(connection), table)) {
            while (rows.next()) {
              String name = rows.getString("COLUMN_NAME");
              if (rows.getInt("KEY_SEQ") == 1) {
                first.add(name);
              }
            }
          }
        });
    return first;
  }

  @Override
  public String quote(String name) {
    if (quoteMark.isEmpty() && !name.matches("\\w+")) {
      throw SqlState.NOT_SUPPORTED.error("The driver has no way to quote the name '" + name + "'");
    }
    return quoteMark + name.replace(quoteMark, quoteMark + quoteMark) + quoteMark;
  }

  @Override
  public String table(String name) {
    return (schema == null ? "" : quote(schema) + ".") + quote(name);
  }

  /** Only exact numbers are ever widened here, which every server does by itself. */
  @Override
  public String cast(String value, Type type) {
    return value;
  }

  /** Some servers add integers in their own type, and wrap around. */
  @Override
  public String sum(String quantifier, String value, Type type) {
    return "SUM("
        + quantifier
        + (type.isInteger() ? "CAST(" + value + " AS DECIMAL(38,0))" : value)
        + ")";
  }

  @Override
  public String forTransfer(String value, Type type) {
    return value;
  }

  @Override
  public @Nullable Long readMoment(ResultSet row, int item, Type type) throws SQLException {
    Object value;
    if (type.equals(Type.DATE)) {
      value = row.getObject(item, LocalDate.class);
    } else if (isInstant(row.getMetaData().getColumnType(item))) {
      OffsetDateTime instant = row.getObject(item, OffsetDateTime.class);
      value = instant == null ? null : LocalDateTime.ofInstant(instant.toInstant(), ZoneOffset.UTC);
    } else {
      value = row.getObject(item, LocalDateTime.class);
    }
    return value == null ? null : Values.toLong(value, type);
  }

  private @Nullable String schema(Connection connection) throws SQLException {
    return schema == null ? connection.getSchema() : schema;
  }

  private static boolean isInstant(int jdbcType) {
    return jdbcType == Types.TIMESTAMP_WITH_TIMEZONE
        || jdbcType == ORACLE_TIMESTAMP_WITH_ZONE
        || jdbcType == ORACLE_TIMESTAMP_WITH_LOCAL_ZONE;
  }
}
