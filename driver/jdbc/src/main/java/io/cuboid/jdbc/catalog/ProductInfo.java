package io.cuboid.jdbc.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.avatica.Meta.DatabaseProperty;

/** This build's version, and the keywords and functions that the metadata lists. */
public final class ProductInfo {
  public static final String VERSION = readVersion();

  /** The functions are those that work in a {@code {fn ...}} escape, by their JDBC names. */
  public static final Map<DatabaseProperty, Object> PROPERTIES =
      Map.of(
          DatabaseProperty.GET_S_Q_L_KEYWORDS,
          "ILIKE,LIMIT,OFFSET,QUALIFY",
          DatabaseProperty.GET_NUMERIC_FUNCTIONS,
          "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,"
              + "RADIANS,RAND,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE",
          DatabaseProperty.GET_STRING_FUNCTIONS,
          "ASCII,CHAR,CHAR_LENGTH,CHARACTER_LENGTH,CONCAT,INSERT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,"
              + "OCTET_LENGTH,POSITION,REPEAT,REPLACE,RIGHT,RTRIM,SPACE,SUBSTRING,UCASE",
          DatabaseProperty.GET_TIME_DATE_FUNCTIONS,
          "CURDATE,CURRENT_DATE,CURRENT_TIME,CURRENT_TIMESTAMP,CURTIME,DAYNAME,DAYOFMONTH,"
              + "DAYOFWEEK,DAYOFYEAR,EXTRACT,HOUR,MINUTE,MONTH,MONTHNAME,NOW,QUARTER,SECOND,"
              + "TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR",
          DatabaseProperty.GET_SYSTEM_FUNCTIONS,
          "IFNULL",
          DatabaseProperty.GET_DEFAULT_TRANSACTION_ISOLATION,
          Connection.TRANSACTION_NONE);

  private ProductInfo() {}

  public static int major(String version) {
    return part(version, 0);
  }

  public static int minor(String version) {
    return part(version, 1);
  }

  private static int part(String version, int index) {
    return Integer.parseInt(version.split("\\D", -1)[index]);
  }

  private static String readVersion() {
    Properties build = new Properties();
    try (InputStream in =
        ProductInfo.class.getResourceAsStream("/io/cuboid/jdbc/build.properties")) {
      build.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return build.getProperty("version");
  }
}
