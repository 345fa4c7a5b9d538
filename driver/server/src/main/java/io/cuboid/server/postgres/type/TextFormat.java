package io.cuboid.server.postgres.type;

import io.cuboid.spi.type.Type;
import io.cuboid.spi.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as PostgreSQL spells them with the DateStyle ISO. */
public final class TextFormat {
  private static final int LONGEST_SCALAR = 1_000;
  private static final DateTimeFormatter DAY =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR_OF_ERA, 4, 10, SignStyle.NOT_NEGATIVE)
          .appendPattern("-MM-dd")
          .toFormatter(Locale.ROOT);

  /** Drivers add their zone even to a date, and differ on where the era goes. */
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?:(?<year>\\d{4,7})-(?<month>\\d\\d?)-(?<day>\\d\\d?))?[ T]?"
              + "(?<time>\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)?(?<early> BC)?"
              + " ?(?<zone>Z|[+-]\\d\\d(?::?\\d\\d){0,2})?(?<late> BC)?");

  private static final Pattern FLOATING =
      Pattern.compile("[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d+)?");

  private TextFormat() {}

  public static String write(Object value, Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? "t" : "f";
      case DATE -> dated((LocalDate) value, "");
      case TIMESTAMP -> {
        LocalDateTime moment = (LocalDateTime) value;
        yield dated(moment.toLocalDate(), " " + Values.toText(moment.toLocalTime(), Type.TIME));
      }
      case VARBINARY -> "\\x" + HexFormat.of().formatHex((byte[]) value);
      default -> Values.toText(value, type);
    };
  }

  private static String dated(LocalDate date, String time) {
    return DAY.format(date) + time + (date.getYear() < 1 ? " BC" : "");
  }

  /**
   * A value as {@link Values} describes it, or an {@link OffsetDateTime} for an instant. Text that
   * is none throws {@link IllegalArgumentException} or {@link DateTimeException}.
   */
  public static Object read(String text, PgType type) {
    if (type.type().equals(Type.VARCHAR)) {
      return text;
    }
    if (type == PgType.BYTEA) {
      require(text.startsWith("\\x") || text.isEmpty());
      return HexFormat.of().parseHex(text.isEmpty() ? text : text.substring(2));
    }
    require(text.length() <= LONGEST_SCALAR);
    String bare = text.strip();
    return switch (type) {
      case BOOL -> truth(bare);
      case INT2 -> (long) Short.parseShort(bare);
      case INT4 -> (long) Integer.parseInt(bare);
      case INT8, OID -> Long.parseLong(bare);
      case FLOAT4 -> (double) (float) floating(bare);
      case FLOAT8 -> floating(bare);
      case NUMERIC -> new BigDecimal(bare);
      default -> moment(bare, type);
    };
  }

  private static boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "on", "1" -> true;
      case "f", "false", "n", "no", "off", "0" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static double floating(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    return switch (lower) {
      case "nan" -> Double.NaN;
      case "inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> {
        require(FLOATING.matcher(lower).matches());
        yield Double.parseDouble(lower);
      }
    };
  }

  /** As in PostgreSQL, a type without a zone ignores one. */
  private static Object moment(String text, PgType type) {
    Matcher parts = MOMENT.matcher(text);
    require(parts.matches() && parts.group(type == PgType.TIME ? "time" : "year") != null);
    LocalTime time =
        parts.group("time") == null
            ? LocalTime.MIDNIGHT
            : LocalTime.parse(parts.group("time")).truncatedTo(ChronoUnit.MICROS);
    if (type == PgType.TIME) {
      return time;
    }
    int year = Integer.parseInt(parts.group("year"));
    LocalDate date =
        LocalDate.of(
            parts.group("early") == null && parts.group("late") == null ? year : 1 - year,
            Integer.parseInt(parts.group("month")),
            Integer.parseInt(parts.group("day")));
    if (type == PgType.DATE && time.equals(LocalTime.MIDNIGHT)) {
      return date;
    }
    // A timestamp where a date was expected keeps its time, which may decide a comparison.
    return type == PgType.TIMESTAMPTZ && parts.group("zone") != null
        ? OffsetDateTime.of(date, time, ZoneOffset.of(parts.group("zone")))
        : date.atTime(time);
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException();
    }
  }
}
