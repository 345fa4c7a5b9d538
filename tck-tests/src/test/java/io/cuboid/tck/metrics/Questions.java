package io.cuboid.tck.metrics;

import static io.cuboid.tck.metrics.Attribute.ofDay;

import io.cuboid.tck.metrics.Attribute.Kind;
import io.cuboid.tck.metrics.Metric.Named;
import io.cuboid.tck.random.Dice;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes seeded metrics, and queries of them. */
record Questions(Ledger ledger, Dice dice) {
  private static final Attribute DAY = ofDay("day", "day", Kind.DAY, day -> day);
  private static final Attribute HOLIDAY =
      ofDay("holiday", "holiday", Kind.HOLIDAY, Ledger::isHoliday);

  Metric metric(int depth, List<Named> known) {
    if (depth == 0) {
      return dice.percent(35) ? Ledger.MEASURES.get(0) : dice.pick(Ledger.MEASURES);
    }
    Metric inner =
        depth > 1 && !known.isEmpty() && dice.percent(20)
            ? dice.pick(known)
            : metric(dice.below(depth), known);
    List<String> shared = dimensionsOf(List.of(inner));
    Unit unit =
        dice.pick(
            List.of(
                Unit.DAY,
                Unit.WEEK,
                Unit.MONTH,
                Unit.MONTH,
                Unit.QUARTER,
                Unit.YEAR,
                Unit.YEAR,
                ledger.fiscalYear,
                Ledger.RETAIL_PERIOD));
    boolean years = unit == Unit.YEAR || unit == ledger.fiscalYear;
    return switch (dice.below(14)) {
      case 0, 1, 2, 3 ->
          new Metric.Ago(
              inner, dice.pick(years ? List.of(1, 1, 1, -1) : List.of(1, 1, 2, 4, -1)), unit);
      case 4, 5 -> new Metric.ToDate(inner, unit);
      case 6, 7 ->
          new Metric.Rolling(
              inner, years ? 1 : unit == Unit.DAY ? dice.between(1, 40) : dice.between(1, 3), unit);
      case 8, 9 ->
          new Metric.Balance(
              inner,
              dice.percent(70),
              Stream.of("city", "channel", "sku")
                  .filter(each -> shared.contains(each) && dice.percent(35))
                  .toList());
      case 10 -> new Metric.Share(inner);
      case 11 ->
          new Metric.Filtered(inner, condition(dice.percent(50) ? "day" : dice.pick(shared)));
      case 12 ->
          new Metric.Ignoring(
              inner, dice.oneOf("geography", "city", "channel", "sku", "day", "fiscal_year"));
      default -> new Metric.Ratio(inner, metric(dice.below(depth), known));
    };
  }

  Question question(List<Named> known) {
    if (dice.percent(4)) {
      List<Attribute> keys =
          new ArrayList<>(
              List.of(DAY, HOLIDAY, period(ledger.fiscalYear), period(Ledger.RETAIL_PERIOD)));
      Stream.of("region", "city", "channel", "sku").map(Attribute::column).forEach(keys::add);
      return new Question(
          keys,
          List.of(keys),
          List.of(),
          List.copyOf(dice.some(1, 2, () -> dice.pick(known))),
          true);
    }
    List<Metric> metrics =
        dice.some(
            1, 2, () -> dice.percent(30) ? dice.pick(known) : metric(dice.between(1, 3), known));
    List<String> usable = dice.percent(95) ? dimensionsOf(metrics) : Ledger.SALES.dimensions();
    List<Attribute> keys = new ArrayList<>(dice.percent(70) ? timeKeys(usable) : List.of());
    List<Attribute> filters = new ArrayList<>();
    if (dice.percent(keys.isEmpty() ? 95 : 60)) {
      dice.some(
              1,
              dice.percent(80) ? 1 : 2,
              () -> condition(dice.oneOf("day", "day", "day", "fiscal_year", "retail_period")))
          .forEach(filters::add);
    }
    for (String dimension : List.of("region", "city", "channel", "sku", "holiday")) {
      if (usable.contains(dimension) && !dimension.equals("holiday") && dice.percent(25)) {
        keys.add(dice.below(keys.size() + 1), Attribute.column(dimension));
      }
      if (usable.contains(dimension) && dice.percent(7)) {
        filters.add(condition(dimension));
      }
    }
    return new Question(keys, sets(keys), filters, metrics, false);
  }

  private static List<String> dimensionsOf(List<Metric> metrics) {
    return Stream.concat(Ledger.SALES.dimensions().stream(), Stream.of("sku"))
        .filter(
            dimension ->
                metrics.stream()
                    .flatMap(metric -> metric.facts().stream())
                    .allMatch(fact -> fact.dimensions().contains(dimension)))
        .toList();
  }

  private List<List<Attribute>> sets(List<Attribute> keys) {
    if (keys.isEmpty() || dice.percent(55)) {
      return List.of(keys);
    }
    if (dice.percent(60)) {
      return IntStream.rangeClosed(0, keys.size()).mapToObj(end -> keys.subList(0, end)).toList();
    }
    int cut = dice.between(1, keys.size());
    return List.of(keys.subList(0, cut), keys.subList(cut, keys.size()));
  }

  private List<Attribute> timeKeys(List<String> usable) {
    Attribute year = ofDay("YEAR(day)", "day", Kind.PERIOD, LocalDate::getYear);
    Attribute month = start("month", Kind.PERIOD, Unit.MONTH);
    Attribute week = start("week", Kind.WEEK, Unit.WEEK);
    Attribute weekday =
        ofDay(
            "DAYNAME(day)",
            "day",
            Kind.WEEKDAY,
            day -> day.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.ENGLISH));
    Attribute monthOfYear = ofDay("MONTH(day)", "day", Kind.PERIOD, LocalDate::getMonthValue);
    Attribute recurring = usable.contains("holiday") && dice.percent(40) ? HOLIDAY : weekday;
    Attribute fiscal = period(ledger.fiscalYear);
    return dice.pick(
        List.of(
            List.of(DAY),
            List.of(month),
            List.of(month),
            List.of(week),
            List.of(year),
            List.of(year, monthOfYear),
            List.of(monthOfYear),
            List.of(start("quarter", Kind.PERIOD, Unit.QUARTER)),
            List.of(fiscal),
            List.of(fiscal, month),
            List.of(period(Ledger.RETAIL_PERIOD)),
            List.of(month, week),
            List.of(week, DAY),
            List.of(recurring),
            List.of(month, recurring),
            List.of(DAY, recurring)));
  }

  private static Attribute start(String name, Kind kind, Unit unit) {
    return ofDay("CAST(DATE_TRUNC('%s', day) AS DATE)".formatted(name), "day", kind, unit.value);
  }

  private static Attribute period(Unit unit) {
    return ofDay(unit.name, unit.name, Kind.PERIOD, unit.value);
  }

  Attribute condition(String dimension) {
    LocalDate day = Ledger.FIRST.plusDays(dice.between(30, 850));
    return switch (dimension) {
      case "day" -> onDay(day);
      case "holiday" ->
          dice.percent(50)
              ? HOLIDAY
              : ofDay("NOT holiday", dimension, Kind.HOLIDAY, each -> !Ledger.isHoliday(each));
      case "fiscal_year" -> onPeriod(ledger.fiscalYear, Ledger.FIRST.plusDays(dice.below(400)));
      case "retail_period" -> onPeriod(Ledger.RETAIL_PERIOD, day);
      case "region" -> onText(dimension, Ledger.REGIONS);
      case "city" -> onText(dimension, Ledger.CITIES);
      default -> onText(dimension, dimension.equals("sku") ? Ledger.SKUS : Ledger.CHANNELS);
    };
  }

  private Attribute onText(String dimension, List<String> values) {
    String value = values.get(dice.below(values.size() - 1));
    return dice.pick(
        List.of(
            Attribute.of("%s = '%s'".formatted(dimension, value), dimension, value::equals),
            Attribute.of(
                "%s <> '%s'".formatted(dimension, value),
                dimension,
                own -> own != null && !own.equals(value)),
            Attribute.of(
                "%s IS DISTINCT FROM '%s'".formatted(dimension, value),
                dimension,
                own -> !value.equals(own)),
            Attribute.of(dimension + " IS NULL", dimension, Objects::isNull)));
  }

  private Attribute onPeriod(Unit unit, LocalDate day) {
    int bound = (Integer) unit.value.apply(day);
    return dice.pick(
        List.of(
            compare(unit, " = " + bound, Kind.CLOSED, value -> value == bound),
            compare(unit, " = " + bound, Kind.CLOSED, value -> value == bound),
            compare(unit, " <= " + bound, Kind.CLOSED, value -> value <= bound),
            compare(unit, " >= " + bound, Kind.PERIOD, value -> value >= bound)));
  }

  private static Attribute compare(Unit unit, String test, Kind kind, IntPredicate passes) {
    return ofDay(
        unit.name + test,
        unit.name,
        kind,
        day -> unit.value.apply(day) instanceof Integer value && passes.test(value));
  }

  private Attribute onDay(LocalDate day) {
    LocalDate month = day.withDayOfMonth(1);
    LocalDate monthEnd = month.plusMonths(1).minusDays(dice.between(1, 3));
    LocalDate monday = day.with(DayOfWeek.MONDAY);
    LocalDate other = day.plusDays(dice.between(1, 40));
    return dice.pick(
        List.of(
            between(day, day),
            between(monthEnd, monthEnd),
            between(day, other),
            between(day, day.plusDays(dice.below(300))),
            between(month, day),
            between(month, month.plusMonths(dice.between(1, 9)).minusDays(1)),
            between(monday, monday.plusWeeks(dice.between(1, 6)).minusDays(1)),
            ofDay("day >= '" + day + "'", "day", Kind.PERIOD, each -> !each.isBefore(day)),
            ofDay("day >= '" + month + "'", "day", Kind.PERIOD, each -> !each.isBefore(month)),
            ofDay("day < '" + day + "'", "day", Kind.CLOSED, day::isAfter),
            ofDay(
                "day IN ('%s', '%s')".formatted(day, other),
                "day",
                Kind.CLOSED,
                List.of(day, other)::contains),
            ofDay(
                "YEAR(day) = " + day.getYear(),
                "day",
                Kind.CLOSED,
                each -> each.getYear() == day.getYear()),
            ofDay(
                "MONTH(day) = " + day.getMonthValue(),
                "day",
                Kind.PERIOD,
                each -> each.getMonth() == day.getMonth()),
            ofDay(
                "DATE_TRUNC('week', day) = '" + monday + "'",
                "day",
                Kind.WEEK,
                each -> each.with(DayOfWeek.MONDAY).equals(monday)),
            ofDay(
                "ISODOW(day) < 6", "day", Kind.WEEKDAY, each -> each.getDayOfWeek().getValue() < 6),
            ofDay(
                "DAYNAME(day) = 'Friday'",
                "day",
                Kind.WEEKDAY,
                each -> each.getDayOfWeek() == DayOfWeek.FRIDAY)));
  }

  private static Attribute between(LocalDate first, LocalDate last) {
    return ofDay(
        first.equals(last)
            ? "day = '" + first + "'"
            : "day BETWEEN '%s' AND '%s'".formatted(first, last),
        "day",
        Kind.CLOSED,
        day -> !day.isBefore(first) && !day.isAfter(last));
  }
}
