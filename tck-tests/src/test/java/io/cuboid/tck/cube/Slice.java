package io.cuboid.tck.cube;

import static io.cuboid.tck.cube.TradeCube.TIME;
import static io.cuboid.tck.cube.TradeTables.literal;

import io.cuboid.tck.random.Dice;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;

/** A group key or a condition, over one dimension. */
record Slice(String dimension, String sql) {
  boolean isTime() {
    return dimension.equals(TIME);
  }

  static List<Slice> keys(Dice dice, String dimension) {
    List<String> keys =
        switch (dimension) {
          case TIME -> timeKeys(dice);
          case "category" -> List.of(dice.oneOf(dimension, dimension, "category > 1"));
          default ->
              List.of(
                  dice.percent(80)
                      ? dimension
                      : dice.oneOf("UPPER(%s)", "COALESCE(%s, 'none')").formatted(dimension));
        };
    return keys.stream().map(key -> new Slice(dimension, key)).toList();
  }

  private static List<String> timeKeys(Dice dice) {
    return switch (dice.below(11)) {
      case 0 -> List.of("day");
      case 1, 2 -> List.of("DATE_TRUNC('month', day)");
      case 3 -> List.of("DATE_TRUNC('week', day)");
      case 4 -> List.of("DATE_TRUNC('%s', day)".formatted(dice.oneOf("day", "quarter", "year")));
      case 5 -> List.of("YEAR(day)");
      case 6 -> List.of("YEAR(day)", dice.oneOf("MONTH(day)", "QUARTER(day)"));
      case 7 ->
          List.of(
              dice.oneOf("YEAR(day) * 100 + MONTH(day)", "CAST(DATE_TRUNC('week', day) AS DATE)"));
      case 8 -> List.of("DATE_TRUNC('month', day)", "DATE_TRUNC('week', day)");
      case 9 -> List.of("MONTH(day)");
      default -> List.of(dice.oneOf("DAYOFWEEK(day)", "day < " + literal(TradeTables.day(dice))));
    };
  }

  static Slice condition(Dice dice, String dimension) {
    if (dimension.equals(TIME)) {
      return timeCondition(dice);
    }
    List<String> values =
        switch (dimension) {
          case "region" -> TradeTables.REGIONS;
          case "city" -> TradeTables.CITIES;
          case "channel" -> TradeTables.CHANNELS;
          default -> TradeTables.CATEGORIES;
        };
    String template =
        dice.oneOf(
            "$d = $a",
            "$d <> $a",
            "$d >= $a",
            "$d IN ($a, $b)",
            "$d NOT IN ($a, $b)",
            "($d = $a OR $d IS NULL)",
            "$d IS DISTINCT FROM $a",
            "$d IS NOT NULL",
            "$d IS NULL");
    return new Slice(
        dimension,
        template
            .replace("$d", dimension)
            .replace("$a", dice.pick(values))
            .replace("$b", dice.pick(values)));
  }

  private static Slice timeCondition(Dice dice) {
    LocalDate day = TradeTables.day(dice);
    LocalDate month = day.withDayOfMonth(1);
    LocalDate monday = day.with(DayOfWeek.MONDAY);
    if (dice.percent(15)) {
      return new Slice(TIME, dice.oneOf("day >= ", "day > ") + literal(day));
    }
    return new Slice(
        TIME,
        dice.oneOf(
            between(day, day.plusDays(dice.below(10))),
            between(day, day.plusDays(dice.below(500))),
            between(monday, monday.plusDays(6)),
            between(month, day),
            between(month, month.plusMonths(dice.between(1, 14)).minusDays(1)),
            "day >= %s AND day < %s".formatted(literal(month), literal(month.plusMonths(3))),
            "day >= TIMESTAMP '%s 00:00:00' AND day < TIMESTAMP '%s 12:00:00'"
                .formatted(month, day.plusYears(1)),
            "day <= " + literal(day),
            "day < " + literal(month),
            "day = " + literal(day),
            "day IN (%s, %s)".formatted(literal(day), literal(day.plusDays(dice.between(1, 40)))),
            "YEAR(day) = " + day.getYear(),
            "DATE_TRUNC('month', day) = " + literal(month)));
  }

  private static String between(LocalDate first, LocalDate last) {
    return "day BETWEEN " + literal(first) + " AND " + literal(last);
  }
}
