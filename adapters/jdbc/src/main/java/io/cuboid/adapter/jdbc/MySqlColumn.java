package io.cuboid.adapter.jdbc;

import io.cuboid.spi.type.Column;
import io.cuboid.spi.type.Type;
import java.time.ZoneId;

/** A column as MySQL declares it, and what each of its types becomes in Cuboid. */
record MySqlColumn(
    String name,
    String dataType,
    boolean unsigned,
    int precision,
    int scale,
    long length,
    String collation,
    boolean nullable) {
  private static final Type UNSIGNED_BIGINT = Type.decimal(20, 0);
  private static final int MAX_UTF8_BYTES = 4;

  String charset() {
    return collation.replaceFirst("_.*", "");
  }

  RemoteColumn toRemote(String quoted, ZoneId zone, NumberScale numberScale) {
    return unnamed(zone, numberScale).at(quoted);
  }

  private RemoteColumn unnamed(ZoneId zone, NumberScale numberScale) {
    return switch (dataType) {
      case "tinyint" -> plain(unsigned ? Type.SMALLINT : Type.TINYINT, "@");
      case "smallint" -> plain(unsigned ? Type.INTEGER : Type.SMALLINT, "@");
      case "mediumint" -> plain(Type.INTEGER, "@");
      case "int", "integer" -> plain(unsigned ? Type.BIGINT : Type.INTEGER, "@");
      case "bigint" -> plain(unsigned ? UNSIGNED_BIGINT : Type.BIGINT, "@");
      case "decimal" -> plain(numberScale.declared(precision, scale), "@");
      // The server prints a FLOAT to six digits, and compares a DOUBLE(M,D) to D.
      case "float" -> plain(Type.REAL, "(@ + 0e0)");
      case "double" -> plain(Type.DOUBLE, "(@ + 0e0)");
      // Beside a YEAR, the constant 5 would mean 2005.
      case "year" -> plain(Type.SMALLINT, "CAST(@ AS SIGNED)");
      case "bit" ->
          plain(
              precision == 1 ? Type.BOOLEAN : precision < 64 ? Type.BIGINT : UNSIGNED_BIGINT,
              "CAST(@ AS UNSIGNED)");
      case "time" -> plain(Type.TIME, "@");
      case "date" -> dated(Type.DATE, "@");
      case "datetime" -> dated(Type.TIMESTAMP, "@");
      case "timestamp" -> instant(zone);
      case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" ->
          text("@", true, length);
      case "enum", "set" -> text("@", false, length);
      case "uuid", "inet4", "inet6" -> text("CAST(@ AS CHAR)", false, 45);
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          bytes("@", length);
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection",
          "vector" ->
          bytes("CAST(@ AS BINARY)", Integer.MAX_VALUE);
      default -> text("CAST(@ AS CHAR)", false, Integer.MAX_VALUE);
    };
  }

  private RemoteColumn plain(Type type, String form) {
    return RemoteColumn.plain(new Column(name, type, nullable), "", form);
  }

  /** A TIMESTAMP column, which the session shows at its own offset from UTC. */
  private RemoteColumn instant(ZoneId zone) {
    int ahead = MySqlConnector.sessionOffset(zone).getTotalSeconds();
    return dated(Type.TIMESTAMP, ahead == 0 ? "@" : "@ - INTERVAL " + ahead + " SECOND")
        .inZone(zone);
  }

  /** MySQL stores dates that do not exist, such as 0000-00-00 and 2021-02-30. They are NULL. */
  private RemoteColumn dated(Type type, String value) {
    String form = "IF(YEAR(@) > 0 AND DAY(@) BETWEEN 1 AND DAY(LAST_DAY(@)), " + value + ", NULL)";
    return RemoteColumn.plain(new Column(name, type), "", form).servedByIndex();
  }

  /** Collations ignore case, accents or trailing spaces. The bytes of UTF-8 ignore nothing. */
  private RemoteColumn text(String form, boolean indexable, long characters) {
    String utf8 = collation.startsWith("utf8") ? form : "CONVERT(" + form + " USING utf8mb4)";
    return new RemoteColumn(
        new Column(name, Type.VARCHAR, nullable),
        "",
        form,
        "CAST(" + utf8 + " AS BINARY)",
        indexable,
        false,
        characters * MAX_UTF8_BYTES,
        collation,
        null,
        null);
  }

  private RemoteColumn bytes(String form, long maxBytes) {
    Column column = new Column(name, Type.VARBINARY, nullable);
    return new RemoteColumn(column, "", form, form, false, false, maxBytes, "", null, null);
  }
}
