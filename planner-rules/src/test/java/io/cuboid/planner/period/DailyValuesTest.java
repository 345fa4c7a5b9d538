package io.cuboid.planner.period;

import static io.cuboid.planner.period.PeriodsTest.day;
import static org.assertj.core.api.Assertions.assertThat;

import io.cuboid.spi.expr.Expr;
import io.cuboid.spi.type.Type;
import java.time.LocalDate;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DailyValuesTest {
  @ParameterizedTest
  @CsvSource({
    // Calendar years if they can be, else fiscal years, else quarters, else whole weeks.
    "2025-02-10=a 2025-06-01=a 2026-03-01=b, 2026-03-01, 2026-01-01",
    "2025-04-03=a 2026-03-27=a 2026-04-06=b, 2026-04-06, 2026-04-01",
    "2026-01-05=a 2026-03-30=a 2026-04-02=b 2026-06-29=b 2026-07-03=c, 2026-07-03, 2026-07-01",
    "2026-02-02=a 2026-02-27=a 2026-03-01=b 2026-03-27=b 2026-03-30=c 2026-05-02=c 2026-05-05=d, 2026-05-05, 2026-05-03"
  })
  void periodsStartWhereTheyUsuallyDo(String known, String within, String start) {
    NavigableMap<Integer, Expr.Literal> values = new TreeMap<>();
    for (String entry : known.split(" ", -1)) {
      values.put(day(entry.substring(0, 10)), text(entry.substring(11)));
    }
    assertThat(new DailyValues(values).periods(true).start(day(within))).hasValue(day(start));
  }

  @Test
  void periodsAreToldFromOtherColumns() {
    assertThat(of(400, day -> "Q" + (day.getMonthValue() + 2) / 3).followCalendar(400)).isTrue();
    assertThat(of(400, day -> day.getMonth().name()).followCalendar(400)).isTrue();
    assertThat(of(400, LocalDate::getDayOfMonth).followCalendar(400)).isTrue();
    assertThat(of(400, LocalDate::getDayOfWeek).followCalendar(400)).isFalse();
    assertThat(of(400, LocalDate::getDayOfWeek).followWeekday()).isTrue();
    assertThat(of(400, day -> "one shop").followCalendar(400)).isFalse();
    assertThat(of(4, day -> day.getDayOfMonth() < 3 ? "A" : "B").followCalendar(4)).isFalse();
  }

  /** With one row a day, the day determines every column. */
  @Test
  void chanceSeldomLooksLikeAPeriod() {
    SplittableRandom random = new SplittableRandom(1);
    int mistaken = 0;
    for (int table = 0; table < 1000; table++) {
      int days = random.nextInt(12, 200);
      int shops = random.nextInt(2, 9);
      mistaken += of(days, day -> "shop " + random.nextInt(shops)).followCalendar(days) ? 1 : 0;
    }
    assertThat(mistaken).isLessThanOrEqualTo(1);
  }

  private static DailyValues of(int days, Function<LocalDate, Object> value) {
    NavigableMap<Integer, Expr.Literal> values = new TreeMap<>();
    for (int day = day("2025-01-01"); values.size() < days; day++) {
      values.put(day, text(value.apply(Days.date(day))));
    }
    return new DailyValues(values);
  }

  private static Expr.Literal text(Object value) {
    return new Expr.Literal(value.toString(), Type.VARCHAR);
  }
}
