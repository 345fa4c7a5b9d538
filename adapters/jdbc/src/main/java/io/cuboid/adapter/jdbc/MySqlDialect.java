package io.cuboid.adapter.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cuboid.spi.remote.UnsupportedPushdown;
import io.cuboid.spi.source.SourceDefinition;
import io.cuboid.spi.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;

/** MySQL and MariaDB. */
final class MySqlDialect implements Dialect {
  private static final Set<DialectFeature> FEATURES =
      EnumSet.of(
          DialectFeature.EXPRESSIONS,
          DialectFeature.LIMITS,
          DialectFeature.JOINS,
          DialectFeature.JOINS_NEED_INDEX,
          DialectFeature.PRINTS_SHORT_REALS,
          DialectFeature.TEXT_AS_BYTES);
  private static final int MAX_SCALE = 30;

  /** Text that reads the same between quotes under any sql_mode, and on one line of a plan. */
  private static final Pattern QUOTABLE = Pattern.compile("[^\\\\\\p{Cc}\\x{FFFD}]*");

  /**
   * A GROUP_CONCAT was cut; a value over max_allowed_packet became NULL; a recursion was stopped.
   */
  private static final Set<Integer> INCOMPLETE_RESULT_WARNINGS = Set.of(1260, 1301, 1931);

  private final NumberScale numberScale;

  MySqlDialect(SourceDefinition definition) {
    numberScale = NumberScale.of(definition);
  }

  @Override
  public Set<String> options() {
    return Set.of(NumberScale.OPTION);
  }

  @Override
  public ZoneId zone(SourceDefinition definition) {
    return MySqlUrl.zone(definition);
  }

  @Override
  public Set<DialectFeature> features() {
    return FEATURES;
  }

  @Override
  public Connector connector(SourceDefinition definition) {
    return new MySqlConnector(definition);
  }

  @Override
  public List<String> tableNames(Connection connection) throws SQLException {
    return MySqlCatalog.tableNames(connection);
  }

  @Override
  public RemoteColumn column(DeclaredColumn declared, ZoneId zone) {
    return new MySqlColumn(
            declared.name(),
            declared.typeName().replace(" unsigned", ""),
            !declared.signed(),
            Math.max(declared.precision(), Math.max(declared.scale(), 1)),
            declared.scale(),
            declared.precision() > 0 ? declared.precision() : Integer.MAX_VALUE,
            "",
            true)
        .toRemote(quote(declared.name()), zone, numberScale);
  }

  @Override
  public List<String> indexedColumns(Connection connection, String table) throws SQLException {
    return MySqlCatalog.indexedColumns(connection, quote(table));
  }

  @Override
  public List<RemoteColumn> tableColumns(Connection connection, String table, ZoneId zone)
      throws SQLException {
    return MySqlCatalog.columns(connection, table).stream()
        .map(declared -> declared.toRemote(quote(declared.name()), zone, numberScale))
        .toList();
  }

  @Override
  public OptionalLong estimatedRows(Connection connection, String table) throws SQLException {
    return MySqlCatalog.estimatedRows(connection, table);
  }

  @Override
  public String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  @Override
  public String text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  @Override
  public String constant(String sql, Type type) {
    return sql;
  }

  @Override
  public String bytes(byte[] value) {
    return "_binary " + string(value);
  }

  @Override
  public Optional<String> collatedText(String value, RemoteColumn column) {
    // A constant that the column's charset lacks is an "illegal mix of collations".
    int highest =
        switch (column.collation().replaceFirst("_.*", "")) {
          case "utf8mb4" -> Character.MAX_CODE_POINT;
          case "utf8mb3", "utf8" -> Character.MAX_VALUE;
          case "latin1", "ascii", "gbk", "gb2312", "gb18030", "big5" -> '~';
          default -> -1;
        };
    return highest >= 0 && value.codePoints().allMatch(code -> code <= highest)
        ? Optional.of(value).filter(QUOTABLE.asMatchPredicate()).map(MySqlDialect::quoted)
        : Optional.empty();
  }

  @Override
  public String like(String text, String pattern) {
    // On bytes, _ would match a part of a character. LIKE never ignores trailing spaces.
    return "CONVERT(%s USING utf8mb4) COLLATE utf8mb4_bin LIKE _utf8mb4 %s ESCAPE '!'"
        .formatted(text, string(pattern.replace("!", "!!").getBytes(UTF_8)));
  }

  @Override
  public Optional<String> dateForm(String function) {
    return Optional.ofNullable(
        switch (function) {
          case "year", "quarter", "month", "day", "hour", "minute", "date" ->
              function.toUpperCase(Locale.ROOT) + "(@)";
          case "start of year" -> "CAST(DATE_FORMAT(@, '%Y-01-01') AS DATETIME)";
          case "start of month" -> "CAST(DATE_FORMAT(@, '%Y-%m-01') AS DATETIME)";
          case "start of day" -> "CAST(DATE(@) AS DATETIME)";
          case "start of hour" -> "CAST(DATE_FORMAT(@, '%Y-%m-%d %H:00:00') AS DATETIME)";
          default -> null;
        });
  }

  @Override
  public String notDistinct(String left, String right) {
    return left + " <=> " + right;
  }

  /**
   * The server may return 0 for a sum of doubles that overflowed. A product does raise the
   * overflow, so the SQL turns to one.
   */
  @Override
  public String sum(String quantifier, String value, Type type) {
    String sum = "SUM(" + quantifier + value + ")";
    return type.equals(Type.DOUBLE)
        ? "IF(SUM(ABS(%1$s)) >= %2$s, %2$s * (COUNT(*) + 1), %3$s)"
            .formatted(value, Double.MAX_VALUE, sum)
        : sum;
  }

  /** Small, since a row may be megabytes, and the driver asks the server nothing between steps. */
  @Override
  public int fetchRows() {
    return 64;
  }

  @Override
  public String cast(String value, Type type) {
    if (type.isFloating()) {
      return "(" + value + " + 0e0)";
    }
    if (type.scale() > MAX_SCALE) {
      throw new UnsupportedPushdown("MySQL keeps only " + MAX_SCALE + " digits after the point");
    }
    String target =
        type.isInteger() ? "SIGNED" : type.equals(Type.TIMESTAMP) ? "DATETIME(6)" : type.toString();
    return "CAST(" + value + " AS " + target + ")";
  }

  @Override
  public String plusSeconds(String timestamp, int seconds) {
    return "(" + timestamp + " + INTERVAL " + seconds + " SECOND)";
  }

  @Override
  public String instant(String utc, ZoneId zone) {
    return plusSeconds(utc, MySqlConnector.sessionOffset(zone).getTotalSeconds());
  }

  @Override
  public void requireComplete(Statement statement) throws SQLException {
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      if (INCOMPLETE_RESULT_WARNINGS.contains(warning.getErrorCode())) {
        throw new SQLException("it cut the result short: " + warning.getMessage());
      }
    }
  }

  @Override
  public String forTransfer(String value, Type type) {
    return switch (type.kind()) {
      case DATE -> "DATEDIFF(" + value + ", '1970-01-01')";
      case TIMESTAMP -> "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', " + value + ")";
      case TIME -> "CAST(" + value + " AS CHAR)";
      default -> value;
    };
  }

  @Override
  public int groupedBytes() {
    // A sort key also holds the value's length.
    return MySqlConnector.MAX_SORT_LENGTH - 4;
  }

  @Override
  public String unordered() {
    return " ORDER BY NULL";
  }

  private static String string(byte[] value) {
    String text = new String(value, UTF_8);
    return QUOTABLE.matcher(text).matches()
        ? quoted(text)
        : "X'" + HexFormat.of().formatHex(value) + "'";
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
