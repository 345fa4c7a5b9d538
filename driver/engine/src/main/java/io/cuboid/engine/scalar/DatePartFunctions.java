package io.cuboid.engine.scalar;

import static io.cuboid.spi.expr.FunctionMetadata.Property.NEVER_FAILS;
import static io.cuboid.spi.expr.FunctionMetadata.Property.STRICT;
import static io.cuboid.spi.type.Values.MICROS_PER_SECOND;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.number.ExactNumbers;
import io.cuboid.engine.scalar.time.DatePattern;
import io.cuboid.engine.scalar.time.DateTimeUnit;
import io.cuboid.engine.scalar.time.DateTimes;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Takes dates and times apart, and puts them together. */
final class DatePartFunctions {
  private final FunctionFamily family = new FunctionFamily("Parts of dates and times");
  private final Map<String, ScalarDefinition> parts = new TreeMap<>();

  private DatePartFunctions() {}

  static FunctionFamily family() {
    DatePartFunctions functions = new DatePartFunctions();
    functions.defineParts();
    functions.defineConstructors();
    return functions.family;
  }

  private void defineParts() {
    ofDate("year", "The year.", LocalDate::getYear).with(NEVER_FAILS, STRICT);
    ofDate("quarter", "The quarter, from 1 to 4.", date -> (date.getMonthValue() + 2) / 3);
    ofDate("month", "The month, from 1 to 12.", LocalDate::getMonthValue).with(NEVER_FAILS, STRICT);
    ofDate("week weekofyear", "The ISO week, from 1 to 53.", DatePartFunctions::week);
    ofDate("day dayofmonth", "The day of the month.", LocalDate::getDayOfMonth)
        .with(NEVER_FAILS, STRICT);
    ofDate("dayofyear doy", "The day of the year, from 1.", LocalDate::getDayOfYear);
    ofDate(
        "dayofweek dow weekday",
        "The day of the week, from 0 for Sunday to 6.",
        date -> date.getDayOfWeek().getValue() % 7);
    ofDate(
        "isodow",
        "The day of the week, from 1 for Monday to 7.",
        date -> date.getDayOfWeek().getValue());
    ofDate("isoyear", "The year to which the ISO week belongs.", DatePartFunctions::isoYear);
    ofDate(
        "yearweek",
        "The ISO year and week, as in 202053.",
        date -> isoYear(date) * 100 + week(date));
    ofDate("decade", "The year divided by ten.", date -> date.getYear() / 10);
    ofDate("century", "The century; the 21st began in 2001.", date -> ordinal(date, 100));
    ofDate("millennium", "The millennium; the third began in 2001.", date -> ordinal(date, 1000));
    ofTime("hour", "The hour, from 0 to 23.", 3_600 * MICROS_PER_SECOND, 24);
    ofTime("minute", "The minute, from 0 to 59.", 60 * MICROS_PER_SECOND, 60);
    ofTime("second", "The whole seconds, from 0 to 59.", MICROS_PER_SECOND, 60);
    ofTime("millisecond", "The seconds and their fraction, in milliseconds.", 1_000, 60_000);
    ofTime("microsecond", "The seconds and their fraction, in microseconds.", 1, 60_000_000);
    Kernel epoch = Kernel.ofDouble(in -> DateTimes.micros(in, 0) / 1e6);
    part("epoch", "The seconds since 1970, with their fraction.")
        .form("moment DATETIME", Type.DOUBLE, epoch)
        .form("time TIME", Type.DOUBLE, epoch);
    family
        .define(
            "date_part datepart",
            "One of the parts above, by its name. Also `EXTRACT(part FROM moment)`.")
        .rewrite("part VARCHAR, moment ANY", "BIGINT", this::bindPart);
    family
        .define("dayname", "The English name of the day of the week.")
        .form(
            "date DATETIME",
            Type.VARCHAR,
            Kernel.ofValue(
                in -> DatePattern.DAYS.get(DateTimes.date(in, 0).getDayOfWeek().getValue() - 1)));
    family
        .define("monthname", "The English name of the month.")
        .form(
            "date DATETIME",
            Type.VARCHAR,
            Kernel.ofValue(
                in -> DatePattern.MONTHS.get(DateTimes.date(in, 0).getMonthValue() - 1)));
    family
        .define("unix_timestamp", "The whole seconds since 1970, taking the moment to be in UTC.")
        .form(
            "moment DATETIME",
            Type.BIGINT,
            Kernel.ofLong(in -> Math.floorDiv(DateTimes.micros(in, 0), MICROS_PER_SECOND)));
    family
        .define("epoch_ms", "The milliseconds since 1970, or the moment that so many stand for.")
        .form(
            "moment DATETIME",
            Type.BIGINT,
            Kernel.ofLong(in -> Math.floorDiv(DateTimes.micros(in, 0), 1_000)))
        .form(
            "milliseconds INTEGER",
            Type.TIMESTAMP,
            Kernel.ofLong(in -> Math.multiplyExact(in.asLong(0), 1_000)));
    family
        .define("time_to_sec", "The whole seconds since midnight.")
        .form("time TIME", Type.BIGINT, Kernel.ofLong(in -> in.asLong(0) / MICROS_PER_SECOND));
  }

  private void defineConstructors() {
    family
        .define("make_date", "The date with these parts.")
        .form(
            "year INTEGER, month INTEGER, day INTEGER",
            Type.DATE,
            Kernel.ofLong(in -> DateTimes.dayOf(date(in))));
    family
        .define("make_time maketime", "The time with these parts.")
        .form(
            "hour INTEGER, minute INTEGER, seconds DOUBLE",
            Type.TIME,
            Kernel.ofLong(in -> time(in, 0)));
    family
        .define("make_timestamp", "The timestamp with these parts.")
        .form(
            "year INTEGER, month INTEGER, day INTEGER, hour INTEGER, minute INTEGER, seconds DOUBLE",
            Type.TIMESTAMP,
            Kernel.ofLong(in -> DateTimes.midnight(date(in)) + time(in, 3)));
  }

  private ScalarDefinition part(String names, String description) {
    ScalarDefinition definition = family.define(names, description);
    definition.names().forEach(name -> parts.put(name, definition));
    return definition;
  }

  private ScalarDefinition ofDate(
      String names, String description, ToLongFunction<LocalDate> part) {
    return part(names, description)
        .form(
            "date DATETIME",
            Type.BIGINT,
            Kernel.ofLong(in -> part.applyAsLong(DateTimes.date(in, 0))));
  }

  private void ofTime(String name, String description, long micros, long cycle) {
    Kernel kernel =
        Kernel.ofLong(in -> Math.floorMod(DateTimes.micros(in, 0), micros * cycle) / micros);
    part(name, description)
        .form("moment DATETIME", Type.BIGINT, kernel)
        .form("time TIME", Type.BIGINT, kernel);
  }

  private Expr bindPart(List<Expr> arguments) {
    if (!(arguments.get(0) instanceof Expr.Literal literal
        && literal.value() instanceof String spelt)) {
      throw SqlState.NOT_SUPPORTED.error("date_part needs its part as a literal, such as 'year'");
    }
    String name =
        DateTimeUnit.find(spelt).map(DateTimeUnit::toString).orElse(spelt.toLowerCase(Locale.ROOT));
    ScalarDefinition part = parts.get(name);
    if (part == null) {
      throw SqlState.BAD_ARGUMENT.error(
          "Unknown part of a date '" + spelt + "'" + Names.suggestion(name, parts.keySet()));
    }
    return part.bind(name, arguments.subList(1, 2));
  }

  private static long week(LocalDate date) {
    return date.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
  }

  private static long isoYear(LocalDate date) {
    return date.getLong(IsoFields.WEEK_BASED_YEAR);
  }

  /**
   * The century or millennium, as a span of {@code years}, that a date is in. There is no span 0.
   */
  private static long ordinal(LocalDate date, int years) {
    int year = date.getYear();
    return year > 0 ? (year - 1) / years + 1 : year / years - 1;
  }

  private static LocalDate date(KernelArguments in) {
    return LocalDate.of(
        Math.toIntExact(in.asLong(0)),
        Math.toIntExact(in.asLong(1)),
        Math.toIntExact(in.asLong(2)));
  }

  private static long time(KernelArguments in, int first) {
    LocalTime start =
        LocalTime.of(Math.toIntExact(in.asLong(first)), Math.toIntExact(in.asLong(first + 1)));
    double micros = Math.rint(in.asDouble(first + 2) * 1e6);
    ExactNumbers.require(micros >= 0 && micros < 60e6);
    return start.toSecondOfDay() * MICROS_PER_SECOND + (long) micros;
  }
}
