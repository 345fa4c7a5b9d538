package io.cuboid.server.postgres.statement;

import io.cuboid.spi.error.SqlState;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** A run-time parameter of PostgreSQL's. Each takes only the values that are true of Cuboid. */
public enum PgSetting {
  APPLICATION_NAME("application_name", Use.REPORTED, "", "(?s).{0,255}"),
  BYTEA_OUTPUT("bytea_output", Use.FIXED, "hex", "hex"),
  /** SQL_ASCII asks for no conversion. */
  CLIENT_ENCODING("client_encoding", Use.REPORTED_FIXED, "UTF8", "utf-?8|unicode|sql_ascii"),
  CLIENT_MIN_MESSAGES(
      "client_min_messages", Use.FREE, "notice", "debug[1-5]?|log|notice|warning|error"),
  DATESTYLE("DateStyle", Use.REPORTED_FIXED, "ISO, YMD", "iso(, *(ymd|mdy|dmy))?"),
  DEFAULT_TRANSACTION_ISOLATION(
      "default_transaction_isolation", Use.FIXED, "read committed", "read (un)?committed"),
  DEFAULT_TRANSACTION_READ_ONLY("default_transaction_read_only", Use.REPORTED, "off", "on|off"),
  /** Floating point always has the digits that read back as the same number. */
  EXTRA_FLOAT_DIGITS("extra_float_digits", Use.FREE, "1", "-?\\d\\d?"),
  INTEGER_DATETIMES("integer_datetimes", Use.REPORTED_FIXED, "on", "on"),
  /** No result is an interval. */
  INTERVALSTYLE(
      "IntervalStyle", Use.REPORTED, "postgres", "postgres(_verbose)?|sql_standard|iso_8601"),
  MAX_IDENTIFIER_LENGTH("max_identifier_length", Use.FIXED, "63", "63"),
  MAX_INDEX_KEYS("max_index_keys", Use.FIXED, "32", "32"),
  SEARCH_PATH("search_path", Use.FREE, "main, files", "(?s).{0,1000}"),
  SERVER_ENCODING("server_encoding", Use.REPORTED_FIXED, "UTF8", "utf8"),
  /** Clients choose their catalog queries by it. */
  SERVER_VERSION("server_version", Use.REPORTED_FIXED, "14.0", "14\\.0"),
  SERVER_VERSION_NUM("server_version_num", Use.FIXED, "140000", "140000"),
  STANDARD_CONFORMING_STRINGS("standard_conforming_strings", Use.REPORTED_FIXED, "on", "on"),
  STATEMENT_TIMEOUT("statement_timeout", Use.FREE, "0", "\\d{1,9} *(ms|s|min|h)?"),
  /** The database's zone holds for every session, whatever it asks for. */
  TIMEZONE("TimeZone", Use.REPORTED_FIXED, "UTC", ".*"),
  TRANSACTION_ISOLATION(
      "transaction_isolation", Use.FIXED, "read committed", "read (un)?committed"),
  TRANSACTION_READ_ONLY("transaction_read_only", Use.FREE, "off", "on|off");

  private final String spelling;
  private final Use use;
  private final String initial;
  private final Pattern accepted;

  /** Whether a ParameterStatus reports each new value, and whether the value can change. */
  private enum Use {
    FREE,
    FIXED,
    REPORTED,
    REPORTED_FIXED
  }

  PgSetting(String spelling, Use use, String initial, String accepted) {
    this.spelling = spelling;
    this.use = use;
    this.initial = initial;
    this.accepted = Pattern.compile(accepted, Pattern.CASE_INSENSITIVE);
  }

  public static Optional<PgSetting> named(String name) {
    return Arrays.stream(values()).filter(each -> each.spelling.equalsIgnoreCase(name)).findFirst();
  }

  public String spelling() {
    return spelling;
  }

  String initial() {
    return initial;
  }

  boolean isReported() {
    return use == Use.REPORTED || use == Use.REPORTED_FIXED;
  }

  /** The value that the setting has once a client has asked for this one. */
  String given(String asked) {
    boolean isFlag = initial.equals("on") || initial.equals("off");
    String value =
        isFlag
            ? asked.toLowerCase(Locale.ROOT).replace("true", "on").replace("false", "off")
            : asked;
    boolean fixed = use == Use.FIXED || use == Use.REPORTED_FIXED;
    if (!accepted.matcher(value).matches()) {
      throw fixed
          ? SqlState.NOT_SUPPORTED.error(spelling + " is always '" + initial + "' in Cuboid")
          : SqlState.BAD_ARGUMENT.error(spelling + " cannot be '" + asked + "'");
    }
    return fixed ? initial : value;
  }
}
