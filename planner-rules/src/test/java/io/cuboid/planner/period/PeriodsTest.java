package io.cuboid.planner.period;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.planner.fact.TimeGrain;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.RoaringBitmap;

class PeriodsTest {
  private static final RoaringBitmap CALENDAR = days("2019-01-01", "2029-12-31");

  @ParameterizedTest
  @CsvSource({
    "MONTH, 1, 2026-04-01, 2026-04-30, 2026-03-01..2026-03-31",
    "MONTH, 1, 2026-04-30, 2026-04-30, 2026-03-30..2026-03-31",
    "MONTH, 1, 2026-03-29, 2026-03-31, ''",
    "MONTH, -1, 2026-02-28, 2026-02-28, 2026-03-28..2026-03-31",
    "QUARTER, 1, 2026-04-01, 2026-05-31, 2026-01-01..2026-02-28",
    "YEAR, 1, 2025-02-28, 2025-03-01, 2024-02-28..2024-03-01",
    "WEEK, 52, 2026-03-06, 2026-03-06, 2025-03-07..2025-03-07"
  })
  void daysMeetThoseAtTheSamePlace(
      TimeGrain unit, int count, String first, String last, String earlier) {
    assertThat(text(Periods.of(unit, CALENDAR).before(days(first, last), count)))
        .isEqualTo(earlier);
  }

  @ParameterizedTest
  @EnumSource(names = {"DAY", "WEEK", "MONTH", "QUARTER", "YEAR"})
  void singleDaysAddUpToAnyStretch(TimeGrain unit) {
    Periods periods = Periods.of(unit, CALENDAR);
    RoaringBitmap stretch = days("2024-01-17", "2025-05-30");
    assertThat(
            stretch.stream()
                .boxed()
                .flatMap(day -> periods.before(RoaringBitmap.bitmapOf(day), 1).stream().boxed()))
        .containsExactlyElementsOf(periods.before(stretch, 1));
  }

  @Test
  void aLongerPeriodLeavesItsLastWeekToTheLastDay() {
    Periods retail =
        new Periods(
            Stream.of("2026-03-29", "2026-05-03", "2026-05-31")
                .mapToInt(PeriodsTest::day)
                .toArray(),
            List.of());
    assertThat(text(retail.before(days("2026-05-03", "2026-05-09"), 1)))
        .isEqualTo("2026-03-29..2026-04-04");
    assertThat(text(retail.before(days("2026-05-30", "2026-06-15"), 1)))
        .isEqualTo("2026-04-25..2026-05-02");
    assertThat(text(retail.endingWith(day("2026-05-09"), 3))).isEqualTo("2026-03-29..2026-05-09");
  }

  @Test
  void aWindowOfMonthsThatEndsWithOneIsWhole() {
    Periods months = Periods.of(TimeGrain.MONTH, CALENDAR);
    assertThat(text(months.endingWith(day("2026-04-30"), 1))).isEqualTo("2026-04-01..2026-04-30");
    assertThat(text(months.endingWith(day("2026-03-15"), 1))).isEqualTo("2026-02-16..2026-03-15");
  }

  static int day(String date) {
    return Days.number(LocalDate.parse(date));
  }

  static RoaringBitmap days(String first, String last) {
    return Days.between(day(first), day(last));
  }

  private static String text(RoaringBitmap days) {
    return Days.spans(days).stream()
        .map(span -> Days.date(span.first()) + ".." + Days.date(span.last()))
        .collect(joining(" "));
  }
}
