package io.cuboid.engine.scalar.time;

import static java.time.temporal.ChronoField.ALIGNED_WEEK_OF_MONTH;
import static java.time.temporal.ChronoField.ALIGNED_WEEK_OF_YEAR;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.SECOND_OF_DAY;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import io.cuboid.engine.scalar.time.DatePattern.Digits;
import io.cuboid.engine.scalar.time.DatePattern.Fixed;
import io.cuboid.engine.scalar.time.DatePattern.Fraction;
import io.cuboid.engine.scalar.time.DatePattern.Piece;
import io.cuboid.engine.scalar.time.DatePattern.Word;
import io.cuboid.spi.error.SqlState;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which other systems spell a date pattern. */
public final class DatePatternSyntax {
  private static final int MAX_LENGTH = 1_000;

  /** Longer codes come before the shorter ones that begin them. */
  private static final Pattern ORACLE_TOKEN =
      Pattern.compile(
          "(?is)\"([^\"]*)\"|(FM)?(YYYY|IYYY|YY|IY|IW|ID(?!DD)|MONTH|MON|MM|MI|MS|US|FF[1-6]?|DAY|DDD|DD|DY|D|HH24|HH12|HH|SSSSS?|SS|AM|PM|WW|W|Q)|.");

  private static final Pattern PERCENT_TOKEN = Pattern.compile("(?s)%(-?)(.?)|.");

  /** English names, with ISO weeks. */
  private static final Locale JAVA_LOCALE = Locale.forLanguageTag("en-US-u-rg-gbzzzz");

  private DatePatternSyntax() {}

  /** Oracle's and PostgreSQL's: {@code YYYY-MM-DD HH24:MI:SS}, in either case. */
  public static DatePattern oracle(String pattern) {
    List<Piece> pieces = new ArrayList<>();
    Matcher token = ORACLE_TOKEN.matcher(checked(pattern));
    while (token.find()) {
      // The T of ISO 8601 aside, a stray letter is a code that would otherwise print as itself.
      if (token.group(3) == null
          && token.group().matches("[A-Za-z]")
          && !pattern.regionMatches(true, token.start(), "THH", 0, 3)) {
        throw SqlState.BAD_ARGUMENT.error(
            "Unknown code at '%s' in the date pattern '%s'; put fixed text in double quotes"
                .formatted(pattern.substring(token.start()), pattern));
      }
      if (token.group(3) == null) {
        pieces.add(new Fixed(Objects.requireNonNullElse(token.group(1), token.group())));
      } else {
        Piece piece = oracleField(token.group(3));
        pieces.add(token.group(2) == null ? piece : unpadded(piece));
      }
    }
    return new DatePattern(pieces);
  }

  private static Piece oracleField(String code) {
    return switch (code.toUpperCase(Locale.ROOT)) {
      case "YYYY", "YY" -> new Digits(YEAR, code.length());
      case "IYYY", "IY" -> new Digits(IsoFields.WEEK_BASED_YEAR, code.length());
      case "Q" -> new Digits(IsoFields.QUARTER_OF_YEAR, 1);
      case "MM" -> new Digits(MONTH_OF_YEAR, 2);
      case "MONTH" -> spelt(new Word(MONTH_OF_YEAR, DatePattern.MONTHS, 9), code);
      case "MON" -> spelt(Word.MONTH.abbreviated(), code);
      case "IW" -> new Digits(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2);
      case "WW" -> new Digits(ALIGNED_WEEK_OF_YEAR, 2);
      case "W" -> new Digits(ALIGNED_WEEK_OF_MONTH, 1);
      case "DDD" -> new Digits(DAY_OF_YEAR, 3);
      case "DD" -> new Digits(DAY_OF_MONTH, 2);
      case "D" -> Word.dayFromSunday(1);
      case "ID" -> new Digits(DAY_OF_WEEK, 1);
      case "DAY" -> spelt(new Word(DAY_OF_WEEK, DatePattern.DAYS, 9), code);
      case "DY" -> spelt(Word.DAY.abbreviated(), code);
      case "HH24" -> new Digits(HOUR_OF_DAY, 2);
      case "HH12", "HH" -> new Digits(CLOCK_HOUR_OF_AMPM, 2);
      case "AM", "PM" -> spelt(Word.HALF_DAY, code);
      case "MI" -> new Digits(MINUTE_OF_HOUR, 2);
      case "SS" -> new Digits(SECOND_OF_MINUTE, 2);
      case "SSSS", "SSSSS" -> new Digits(SECOND_OF_DAY, 5, "");
      case "MS" -> new Fraction(3);
      case "US", "FF" -> new Fraction(6);
      default -> new Fraction(code.charAt(2) - '0');
    };
  }

  /** A name takes the case of its code: JAN, Jan or jan. */
  private static Word spelt(Word word, String code) {
    if (Character.isLowerCase(code.charAt(0))) {
      return word.respelt(name -> name.toLowerCase(Locale.ROOT));
    }
    return Character.isLowerCase(code.charAt(1))
        ? word
        : word.respelt(name -> name.toUpperCase(Locale.ROOT));
  }

  private static Piece unpadded(Piece piece) {
    if (piece instanceof Digits digits) {
      return new Digits(digits.field(), digits.width(), "");
    }
    return piece instanceof Word word ? new Word(word.field(), word.names(), 0) : piece;
  }

  /** C's and DuckDB's: {@code %Y-%m-%d %H:%M:%S}. */
  public static DatePattern strftime(String pattern) {
    return percent(pattern, DatePatternSyntax::strftimeField);
  }

  /** MySQL's: {@code %Y-%m-%d %H:%i:%s}. */
  public static DatePattern mysql(String pattern) {
    return percent(pattern, DatePatternSyntax::mysqlField);
  }

  private static DatePattern percent(String pattern, UnaryOperator<String> inOracle) {
    List<Piece> pieces = new ArrayList<>();
    Matcher token = PERCENT_TOKEN.matcher(checked(pattern));
    while (token.find()) {
      if (token.group(2) == null) {
        pieces.add(new Fixed(token.group()));
        continue;
      }
      String code = token.group(2);
      List<Piece> field =
          code.equals("w") ? List.of(Word.dayFromSunday(0)) : oracle(inOracle.apply(code)).pieces();
      if (field.isEmpty()) {
        throw SqlState.BAD_ARGUMENT.error(
            "Unknown code '" + token.group() + "' in the date pattern '" + pattern + "'");
      }
      field.forEach(piece -> pieces.add(token.group(1).isEmpty() ? piece : unpadded(piece)));
    }
    return new DatePattern(pieces);
  }

  private static String strftimeField(String code) {
    return switch (code) {
      case "G" -> "IYYY";
      case "B" -> "FMMonth";
      case "V" -> "IW";
      case "A" -> "FMDay";
      case "u" -> "ID";
      case "M" -> "MI";
      case "g" -> "MS";
      case "F", "x" -> "YYYY-MM-DD";
      case "X" -> "HH24:MI:SS";
      default -> sharedField(code);
    };
  }

  private static String mysqlField(String code) {
    return switch (code) {
      case "x" -> "IYYY";
      case "M" -> "FMMonth";
      case "c" -> "FMMM";
      case "v" -> "IW";
      case "W" -> "FMDay";
      case "k" -> "FMHH24";
      case "h" -> "HH12";
      case "l" -> "FMHH12";
      case "i" -> "MI";
      case "s" -> "SS";
      case "r" -> "HH12:MI:SS AM";
      default -> sharedField(code);
    };
  }

  private static String sharedField(String code) {
    return switch (code) {
      case "Y" -> "YYYY";
      case "y" -> "YY";
      case "m" -> "MM";
      case "b" -> "Mon";
      case "j" -> "DDD";
      case "d" -> "DD";
      case "e" -> "FMDD";
      case "a" -> "Dy";
      case "H" -> "HH24";
      case "I" -> "HH12";
      case "p" -> "AM";
      case "S" -> "SS";
      case "f" -> "US";
      case "T" -> "HH24:MI:SS";
      case "%" -> "%";
      default -> "";
    };
  }

  /** Java's, {@code yyyy-MM-dd HH:mm:ss}, or MySQL's if the pattern has a percent sign. */
  public static Function<LocalDateTime, String> javaWriter(String pattern) {
    if (pattern.contains("%")) {
      return mysql(pattern)::write;
    }
    try {
      DateTimeFormatter formatter = DateTimeFormatter.ofPattern(checked(pattern), JAVA_LOCALE);
      formatter.formatTo(
          DateTimes.dateTime(0), new StringBuilder()); // Fails if it asks for a zone.
      return formatter::format;
    } catch (IllegalArgumentException | DateTimeException invalid) {
      throw SqlState.BAD_ARGUMENT.error(
          "Invalid date pattern '" + pattern + "': " + invalid.getMessage(), invalid);
    }
  }

  private static String checked(String pattern) {
    if (pattern.length() > MAX_LENGTH) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A date pattern is limited to " + MAX_LENGTH + " characters");
    }
    return pattern;
  }
}
