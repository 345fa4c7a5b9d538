package io.cuboid.engine.scalar;

import static io.cuboid.spi.type.Values.MICROS_PER_DAY;

import io.cuboid.engine.scalar.kernel.Kernel;
import io.cuboid.engine.scalar.kernel.KernelArguments;
import io.cuboid.engine.scalar.time.DateTimeUnit;
import io.cuboid.engine.scalar.time.DateTimes;
import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Names;
import io.cuboid.spi.type.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;

/** Moves dates and times, and measures between them. */
final class DateArithmeticFunctions {
  private DateArithmeticFunctions() {}

  static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily("Date arithmetic");
    family
        .define(
            "date_trunc datetrunc",
            "The start of the unit in which the moment lies. Weeks start on Monday.")
        .form(
            "unit VARCHAR, moment DATETIME",
            Type.TIMESTAMP,
            Kernel.ofLong(in -> unit(in).truncate(DateTimes.micros(in, 1))));
    family
        .define(
            "date_add dateadd timestampadd adddate",
            "The moment so many units later, as `+ INTERVAL` gives it; or the date so many days later.")
        .form(
            "unit VARCHAR, count INTEGER, moment DATETIME",
            Type.TIMESTAMP,
            Kernel.ofLong(in -> unit(in).add(DateTimes.micros(in, 2), in.asLong(1))))
        .form(
            "unit VARCHAR, count INTEGER, time TIME",
            Type.TIME,
            Kernel.ofLong(DateArithmeticFunctions::addToTime))
        .form(
            "date DATETIME, days INTEGER",
            "DATETIME",
            ScalarDefinition::firstType,
            moved(DateTimeUnit.DAY, 1))
        .rewrite("date VARCHAR, days INTEGER", "DATE", onDate("date_add"));
    family
        .define("date_sub subdate", "The date so many days earlier.")
        .form(
            "date DATETIME, days INTEGER",
            "DATETIME",
            ScalarDefinition::firstType,
            moved(DateTimeUnit.DAY, -1))
        .rewrite("date VARCHAR, days INTEGER", "DATE", onDate("date_sub"));
    family
        .define(
            "add_months",
            "The date so many months later. A day that the month lacks becomes its last.")
        .form(
            "date DATETIME, months INTEGER",
            "DATETIME",
            ScalarDefinition::firstType,
            moved(DateTimeUnit.MONTH, 1))
        .rewrite("date VARCHAR, months INTEGER", "DATE", onDate("add_months"));
    family
        .define("last_day", "The last day of the month.")
        .form(
            "date DATETIME",
            Type.DATE,
            Kernel.ofLong(
                in -> DateTimes.dayOf(YearMonth.from(DateTimes.date(in, 0)).atEndOfMonth())));
    Kernel boundaries =
        Kernel.ofLong(in -> unit(in).boundaries(DateTimes.micros(in, 1), DateTimes.micros(in, 2)));
    family
        .define(
            "datediff date_diff",
            "The days from the second date to the first; or how many of a unit's boundaries lie between two moments.")
        .form(
            "end DATETIME, start DATETIME",
            Type.BIGINT,
            Kernel.ofLong(in -> DateTimes.day(in, 0) - DateTimes.day(in, 1)))
        .form("unit VARCHAR, start DATETIME, end DATETIME", Type.BIGINT, boundaries)
        .form("unit VARCHAR, start TIME, end TIME", Type.BIGINT, boundaries);
    Kernel elapsed =
        Kernel.ofLong(in -> unit(in).elapsed(DateTimes.micros(in, 1), DateTimes.micros(in, 2)));
    family
        .define("timestampdiff", "How many whole units lie between two moments.")
        .form("unit VARCHAR, start DATETIME, end DATETIME", Type.BIGINT, elapsed)
        .form("unit VARCHAR, start TIME, end TIME", Type.BIGINT, elapsed);
    family
        .define(
            "months_between",
            "The months from the second date to the first, with other days as 31sts of one.")
        .form(
            "end DATETIME, start DATETIME",
            Type.DOUBLE,
            Kernel.ofDouble(DateArithmeticFunctions::monthsBetween));
    family
        .define("convert_tz", "What clocks in one zone show when those in another show the moment.")
        .form(
            "moment DATETIME, from VARCHAR, to VARCHAR",
            Type.TIMESTAMP,
            Kernel.ofValue(DateArithmeticFunctions::convertZone));
    return family;
  }

  private static DateTimeUnit unit(KernelArguments in) {
    return in.prepared(0, DateTimeUnit::named);
  }

  private static long addToTime(KernelArguments in) {
    DateTimeUnit unit = unit(in);
    return unit.compareTo(DateTimeUnit.DAY) >= 0
        ? in.asLong(2)
        : Math.floorMod(unit.add(in.asLong(2), in.asLong(1)), MICROS_PER_DAY);
  }

  /** Text counts as a date here, as in Hive. */
  private static Function<List<Expr>, Expr> onDate(String name) {
    return call ->
        new Expr.Call(name, List.of(call.get(0).as(Type.DATE), call.get(1)), Type.DATE, true);
  }

  private static Kernel moved(DateTimeUnit unit, int sign) {
    return Kernel.eachRow(
        (in, out) -> {
          long moment = unit.add(DateTimes.micros(in, 0), Math.multiplyExact(in.asLong(1), sign));
          out.setLong(in.row(), out.type().equals(Type.DATE) ? moment / MICROS_PER_DAY : moment);
        });
  }

  private static double monthsBetween(KernelArguments in) {
    LocalDateTime end = DateTimes.dateTime(in, 0);
    LocalDateTime start = DateTimes.dateTime(in, 1);
    long months = DateTimeUnit.MONTH.boundaries(DateTimes.micros(in, 1), DateTimes.micros(in, 0));
    int days = end.getDayOfMonth() - start.getDayOfMonth();
    if (days == 0 || (endsMonth(end.toLocalDate()) && endsMonth(start.toLocalDate()))) {
      return (double) months;
    }
    int seconds = end.toLocalTime().toSecondOfDay() - start.toLocalTime().toSecondOfDay();
    return months + (days + seconds / 86_400.0) / 31;
  }

  private static boolean endsMonth(LocalDate date) {
    return date.getDayOfMonth() == date.lengthOfMonth();
  }

  private static LocalDateTime convertZone(KernelArguments in) {
    List<ZoneId> zones = in.prepared(1, in.text(2), (from, to) -> List.of(zone(from), zone(to)));
    return DateTimes.dateTime(in, 0)
        .atZone(zones.get(0))
        .withZoneSameInstant(zones.get(1))
        .toLocalDateTime();
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException unknown) {
      throw SqlState.BAD_ARGUMENT.error(
          "Unknown time zone '"
              + name
              + "'"
              + Names.suggestion(name, new TreeSet<>(ZoneId.getAvailableZoneIds())),
          unknown);
    }
  }
}
