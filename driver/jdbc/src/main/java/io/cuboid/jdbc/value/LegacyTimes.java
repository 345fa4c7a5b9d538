package io.cuboid.jdbc.value;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Between wall-clock values and {@code java.sql}'s instants, which show that value in the zone of
 * the caller's calendar or, without one, of the JVM. It goes field by field, because the old
 * classes and {@code java.time} number the days before 1582 differently.
 */
@SuppressWarnings("JavaUtilDate")
public final class LegacyTimes {
  private LegacyTimes() {}

  public static Date date(LocalDate date, @Nullable Calendar zone) {
    // A Calendar is slow to make, and the first one loads the locale data.
    return zone == null && date.getYear() > 0
        ? Date.valueOf(date)
        : new Date(millis(date.atStartOfDay(), zone));
  }

  public static Time time(LocalTime time, @Nullable Calendar zone) {
    return new Time(millis(time.atDate(LocalDate.EPOCH), zone));
  }

  public static Timestamp timestamp(LocalDateTime value, @Nullable Calendar zone) {
    Timestamp timestamp = new Timestamp(millis(value, zone));
    timestamp.setNanos(value.get(ChronoField.NANO_OF_SECOND));
    return timestamp;
  }

  /** The {@link LocalDate}, {@link LocalTime} or {@link LocalDateTime} that a value shows. */
  public static Object read(java.util.Date value, @Nullable Calendar zone) {
    Calendar fields = calendar(zone);
    fields.setTime(value);
    LocalTime time =
        LocalTime.of(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            value instanceof Timestamp precise
                ? precise.getNanos()
                : fields.get(Calendar.MILLISECOND) * 1_000_000);
    if (value instanceof Time) {
      return time;
    }
    int year = fields.get(Calendar.YEAR);
    LocalDate date =
        LocalDate.of(fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year, 1, 1)
            .plusMonths(fields.get(Calendar.MONTH))
            .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L);
    return value instanceof Date ? date : date.atTime(time);
  }

  private static long millis(LocalDateTime value, @Nullable Calendar zone) {
    Calendar fields = calendar(zone);
    fields.clear();
    fields.set(
        value.getYear(),
        value.getMonthValue() - 1,
        value.getDayOfMonth(),
        value.getHour(),
        value.getMinute(),
        value.getSecond());
    fields.set(Calendar.MILLISECOND, value.get(ChronoField.MILLI_OF_SECOND));
    return fields.getTimeInMillis();
  }

  private static Calendar calendar(@Nullable Calendar zone) {
    return new GregorianCalendar(
        zone == null ? TimeZone.getDefault() : zone.getTimeZone(), Locale.ROOT);
  }
}
